"""The stability of any learner, measured through its own ``fit``. Nothing here is proved."""
