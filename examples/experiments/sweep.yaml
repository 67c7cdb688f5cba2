# yaml-language-server: $schema=../../schemas/sweep.schema.json
# Two built-in agents on three domains, which needs no key:
#   tausim sweep examples/experiments/sweep.yaml --out results/example
user: script
taskSplitName: gate
numTasks: 12
numTrials: 2
matrix:
  agent: [reference, idle]
  domain: [airline, retail, telecom]
