# The manual as a website, which scripts/site builds. site/hooks.py supplies the pages and the navigation.
site_name: torch-capi
site_description: LibTorch behind a plain C ABI
site_dir: build/site
hooks: [site/hooks.py]

# A link to a folder does not open its index.html when the site is read from disk.
use_directory_urls: false

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # The theme would load its fonts from another host.
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.sections, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
extra_css: [assets/manual.css]
extra:
  build: !ENV [CAPI_BUILD, build]
  generator: false
  polyfills: [search/from_disk.js]

plugins:
  - search:
      # A name is one word, underscores included, and is found with or without the prefix of its layer or module.
      separator: '(?:[\s\-,:;!?=\[\]()"`/*.]|\bcapi_[um]_|\b(?:torch|F)\.)+'
      # The default drops common English words, but `where`, `all` and `any` are operators.
      pipeline: []

markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences
