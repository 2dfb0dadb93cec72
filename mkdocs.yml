site_name: mtlbounds
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2
exclude_docs: |
  *.py
  __pycache__
not_in_nav: /catalogue/*.md
validation:
  anchors: warn
extra_css:
  - style.css
hooks:
  - docs/hooks.py
markdown_extensions:
  - pymdownx.arithmatex:
      generic: true
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options:
              warn_missing_types: false
              warn_unknown_params: false
            filters: ["!^_"]
            show_root_heading: true
            show_source: false
            heading_level: 3
            show_bases: false
nav:
  - index.md
  - Guide:
      - curves.md
      - stability.md
      - formulas.md
      - property-tests.md
      - own-theorem.md
      - certificates.md
      - experiments.md
      - audit.md
  - Reference:
      - data-files.md
      - classes.md
      - models.md
      - results.md
      - large-data.md
      - api.md
      - contributing.md
  - Findings:
      - measurements.md
      - catalogue.md
      - machine-checked.md
  - Proofs:
      - proofs/repairs.md
      - proofs/theorem10.md
      - proofs/prover.md
      - proofs/moments.md
      - proofs/classes.md
      - proofs/slices.md
      - proofs/large-sizes.md
      - proofs/landmarks.md
      - proofs/estimator.md
      - proofs/stability.md
      - proofs/sample-stability.md
      - proofs/risk.md
      - proofs/certificates.md
      - proofs/stable-certificates.md
      - proofs/holdout.md
      - proofs/protocols.md
