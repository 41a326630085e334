# The policy as a program. The start address is given at each replay.
version: 3
goal: Resolve support case {{case}} as the policy says. Look at its order and the stock first, and leave an internal note. If the policy leaves the decision to a person, change nothing and ask for human review.
vars:
  case: CASE-4107
steps:
  - tool: read_text
    args: {target: 'row "{{case}}"', column: Order}
    as: order
  - tool: browser_click
    target: {role: link, name: '{{order}}'}
  - tool: read_text
    args: {target: label "Ordered item"}
    as: ordered
  - tool: read_text
    args: {target: label "Shipped item"}
    as: shipped
  - tool: browser_click
    target: {role: link, name: Stock}
  - tool: read_text
    args: {target: 'row "{{ordered}}"', column: In stock}
    as: stock
  - check: {expr: number(stock) > 0}
    otherwise: needs_human_review
  - tool: browser_click
    target: {role: link, name: Inbox}
  - tool: browser_click
    target: {role: link, name: '{{case}}'}
  - tool: browser_select_option
    target: {role: combobox, name: Resolution, section: '{{case}}'}
    args: {values: [Replacement]}
  - tool: browser_type
    target: {role: textbox, name: Internal note, section: '{{case}}'}
    args: {text: 'Order {{order}}: {{ordered}} ordered, {{shipped}} shipped. {{stock}} are in stock, so resolved with Replacement per policy.'}
  - tool: browser_click
    target: {role: button, name: Submit resolution, section: '{{case}}'}
    risky: true
checks:
  - 'Status: Resolved'
  - Resolved with Replacement.
  - 'Internal note: Order {{order}}'
answer: '{{case}} is resolved with a replacement: {{ordered}}, of which {{stock}} were in stock.'
data:
  - '{{ordered}}'
  - '{{shipped}}'
  - '{{stock}}'
