title: Reservoir Computing, with Sliders
author: the rcwidgets authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "_build", "tests", "README.md"] # without ".*", .venv is published

html:
  favicon: _static/favicon.svg

execute:
  execute_notebooks: force
  timeout: 900
  stderr_output: error

sphinx:
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - rcwidgets.widgets.site
  local_extensions:
    api_reference: tools
  recursive_update: true
  config:
    nb_execution_raise_on_error: true # otherwise a crashing cell exits 0
    nb_ipywidgets_js: {} # no script from a CDN
    nb_merge_streams: true
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    default_role: "py:obj" # a name in single backticks is a link, or else code
    copybutton_prompt_text: '>>> |\.\.\. ' # copy an example without its prompts and output
    copybutton_prompt_is_regexp: true
    autodoc_default_options:
      members: true
      inherited-members: true
      exclude-members: recall_, start_box
    autodoc_preserve_defaults: true
    autodoc_typehints: none # the docstrings give shapes, which say more
    autosummary_generate: false
    napoleon_attr_annotations: false
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_google_docstring: false
    napoleon_use_param: false # one entry may describe several parameters
    napoleon_use_rtype: false
    toc_object_entries_show_parents: hide
    html_context:
      default_mode: auto # otherwise the theme logs an error
    html_theme_options:
      navbar_persistent: [] # otherwise the menu button is dead on phones
