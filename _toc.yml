format: jb-book
root: book/index
parts:
  - caption: Foundations
    numbered: 1
    chapters:
      - file: book/01-forecasting-chaos
      - file: book/02-echoes-and-forgetting
      - file: book/03-readout-and-closed-loop
  - caption: Synchronization and cold starting
    numbered: 1
    chapters:
      - file: book/04-delay-embedding
      - file: book/05-generalized-synchronization
      - file: book/06-cold-starting
      - file: book/07-learning-the-starting-map
  - caption: Without random numbers
    numbered: 1
    chapters:
      - file: book/08-from-ngrc-to-tcrc
      - file: book/09-deterministic-weights
  - caption: Hybrids
    numbered: 1
    chapters:
      - file: book/10-hybrids
      - file: book/11-barkley-and-local-states
  - caption: In practice
    numbered: 1
    chapters:
      - file: book/12-comparing-fairly
      - file: book/13-your-own-data
      - file: book/14-build-an-explorer
  - caption: Companions
    chapters:
      - file: docs/which-model
      - file: docs/glossary
      - file: docs/teaching
      - file: docs/papers
      - file: docs/bibliography
  - caption: Reference
    chapters:
      - file: docs/forecasting
      - file: docs/reading-files
      - file: docs/measured-series
      - file: docs/saving
      - file: docs/deterministic-reservoirs
      - file: docs/hybrids-and-fields
      - file: docs/tuning
      - file: docs/systems-and-metrics
      - file: docs/cold-starting
      - file: docs/analysis
      - file: docs/explorers
      - file: docs/performance
      - file: docs/tcrc-results
      - file: docs/barkley-results
      - file: docs/architecture
      - file: docs/development
  - caption: API reference
    chapters:
      - file: docs/api
      - file: docs/api/models
      - file: docs/api/cold-starting
      - file: docs/api/evaluation
      - file: docs/api/analysis
      - file: docs/api/systems
      - file: docs/api/files
      - file: docs/api/widgets
      - file: docs/api/explorers
