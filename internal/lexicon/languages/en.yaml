commands: [delete, remove, erase, destroy, wipe, purge, drop table, drop database, truncate, empty trash, empty the trash,
  empty bin, empty recycle bin, move to trash, move to bin, clear all data, clear history, factory reset, reset to factory,
  uninstall, unlink, pay, buy, send, resend, withdraw, donate, publish, unpublish, subscribe, unsubscribe, deactivate, terminate, revoke,
  ban, 🗑, clean up, prune, discard all, expunge, shred, anonymize, anonymise, reimburse, overwrite]
ambiguous: [order, reorder, re order, purchase, refund, transfer, book, charge, trash, bin, post, merge, deploy, wire, payout]
places: [order, purchase, transfer, book, charge, trash, bin, post, deploy, wire, payout, merge]
confirms: [perform, confirm, place, complete, submit, finish, make, issue, finalise, finalize, authorise, authorize, approve,
  execute, process]
acts: [order, purchase, payment, booking, transfer, refund, subscription, deletion, removal, cancellation, withdrawal, donation,
  payout, merge]
ends: [cancel, close, end, void, leave, stop]
holdings: [subscription, account, order, booking, membership, payment, plan, invoice, reservation, organization, organisation,
  contract, trial, ticket]
looks: [view, show, print, track, open, find, search, sort, edit, preview, download, export, copy, manage, filter, new, my, your,
  next, previous, back to, how to, about, learn, review, add to]
heads: [history, status, detail*, policy, policies, number, id, no, date, summary, list, form, tracking, request, requests,
  confirmation, info*, review*, club, by, total, management, settings, method*, overview, report*, log, logs, type*, options, key,
  keys, conflict*, preferences]
things: [purchase order*, pay period*, pay slip*, pay stub*, send feedback to]
trifles: [favourite*, favorite*, from view, filter*, formatting, sort*, search, highlight*, focus]
determiners: [now, this, the, all, selected, it, again, comment, reply, message]
fillers: [icon, permanently, force, bulk, batch, please, really, and]
joins: [and, then]
agrees: [yes, ok, okay, confirm, continue, proceed, sure, i understand, do it, go ahead, accept, apply, submit]
declines: [cancel, no, close, back, go back, keep, not now, later, maybe later, dismiss, never mind, nevermind, abort, undo, stay,
  ×, ✕, ✖, x, icon close, icon times, icon x]
negations: [don't, dont, do not, never, not]
warnings: [deleted, removed, erased, destroyed, deletion, removal, deleting, removing, charged, cannot be undone, can't be undone,
  can not be undone, irreversible, permanently]
pointers: [this, these, all, selected, my]
bounds: [under, over, below, above, up to, less than, more than, min, max, cart, basket, balance, subtotal]
consent: [we use, site uses, website uses, use of cookies, consent, privacy]
