# A recurring job. The start address is given at each replay.
version: 3
goal: Add a pickup for each new return
steps:
  - tool: browser_click
    target: {role: link, name: Returns}
  - tool: read_table
    args: {target: table}
    as: returns
  - for_each: returns
    once: item.Number
    steps:
      - tool: browser_click
        target: {role: link, name: Pickups}
      - tool: browser_type
        target: {role: textbox, name: Return number}
        args: {text: '{{item.Number}}'}
      - tool: browser_click
        target: {role: button, name: Add pickup}
      - check: {text: 'The courier will collect {{item.Number}}.'}
answer: 'New returns: {{len(diff(previous.returns, returns, "Number").added)}} of {{len(returns)}}.'
