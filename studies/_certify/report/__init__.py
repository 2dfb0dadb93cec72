"""The report in every format. Nothing is proved here."""
