version: 2
goal: Delete every member who is {{state}}
url: http://club.test/members
vars: {state: lapsed}
steps:
  - tool: read_list
    args:
      fields: [{name: name, example: Ann}, {name: state, example: lapsed}]
    as: members
  - check: {expr: 'len(members) < 20'}
    otherwise: needs_human_review
  - for_each: members
    when: item.state == state
    steps:
      - tool: browser_navigate
        args: {url: '{{item.url}}'}
      - tool: browser_click
        target: {role: button, name: Delete}
      - check: {text: Deleted}
answer: 'Looked at {{len(members)}} members.'
