from .load import as_tasks as as_tasks, load_tasks as load_tasks
from .readers.grams import load_grams as load_grams
from .synthetic import synthetic_tasks as synthetic_tasks
from .tasks import Tasks as Tasks
