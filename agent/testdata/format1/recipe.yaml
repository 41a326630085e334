version: 1
goal: Order {{item}}
url: http://shop.test/
vars:
  item: tea
steps:
  - tool: browser_click
    target: {role: link, name: Checkout}
  - tool: browser_type
    target: {role: textbox, name: Item}
    args: {text: '{{item}}'}
  - tool: browser_click
    target: {role: button, name: Place order, section: Checkout}
checks:
  - Order placed
