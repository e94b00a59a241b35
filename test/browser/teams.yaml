configVersion: 2
enableStrategies: true
enableDurableRuns: true
