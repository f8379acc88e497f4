title: Reservoir Computing, with Sliders
author: the rcwidgets authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "_build", "tests", "README.md"] # without ".*", .venv is published

execute:
  execute_notebooks: force
  timeout: 300
  stderr_output: error

sphinx:
  extra_extensions: [sphinx-mathjax-offline, rcwidgets.widgets.site]
  recursive_update: true
  config:
    nb_execution_raise_on_error: true # otherwise a crashing cell exits 0
    nb_ipywidgets_js: {} # no script from a CDN
    nb_merge_streams: true
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    html_theme_options:
      navbar_persistent: [] # otherwise the menu button is dead on phones
