# conda-forge gives Python; the libraries come from pyproject.toml at their locked versions.
name: tweetvote
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .[lab]
      - notebook  # Binder brings one that would not fit the locked JupyterLab
