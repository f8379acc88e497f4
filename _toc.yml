format: jb-book
root: book/index
parts:
  - caption: Foundations
    numbered: 1
    chapters:
      - file: book/01-forecasting-chaos
      - file: book/02-echoes-and-forgetting
      - file: book/03-readout-and-closed-loop
  - caption: Reference
    chapters:
      - file: docs/forecasting
      - file: docs/systems-and-metrics
      - file: docs/explorers
      - file: docs/performance
      - file: docs/development
