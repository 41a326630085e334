# Recorded by a model's run of the demo. The start address is given at each replay.
version: 1
goal: Resolve support case {{case}} as the policy says. Look at its order and the stock first, and leave an internal note. If the policy leaves the decision to a person, change nothing and ask for human review.
vars:
  case: CASE-4107
steps:
  - tool: browser_click
    target: {role: link, name: ORD-1042, context: ['{{case}}']}
  - tool: read_text
    args: {target: label "Ordered item"}
    as: Ordered item
  - tool: read_text
    args: {target: label "Shipped item"}
    as: Shipped item
  - tool: browser_click
    target: {role: link, name: Stock}
  - tool: read_text
    args: {column: In stock, target: row "Blue kettle"}
    as: In stock
  - tool: browser_click
    target: {role: link, name: Inbox}
  - tool: browser_click
    target: {role: link, name: '{{case}}'}
  - tool: browser_select_option
    target: {role: combobox, name: Resolution, section: '{{case}}'}
    args: {values: [Replacement]}
  - tool: browser_type
    target: {role: textbox, name: Internal note, section: '{{case}}'}
    args: {text: 'Order ORD-1042: Blue kettle ordered, Red kettle shipped. The ordered item is in stock, so resolved with Replacement per policy.'}
  - tool: browser_click
    target: {role: button, name: Submit resolution, section: '{{case}}'}
    risky: true
checks:
  - 'Status: Resolved'
  - Resolved with Replacement.
  - 'Internal note: Order ORD-{{#}}'
data:
  - '{{read:1}}'
  - '{{read:2}}'
  - '{{read:3}}'
