"""What users build: their own formulas and theorems, compositions and tables."""
