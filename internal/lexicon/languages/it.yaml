commands: [elimina, eliminare, cancella, cancellare, rimuovi, rimuovere, distruggi, svuota cestino, svuota il cestino,
  disinstalla, paga, pagare, acquista, compra ora, ordina ora, prenota, rimborsa, invia, inviare, trasferisci, dona, pubblica,
  abbonati, disdici, disattiva, revoca, unisci, svuota, spedisci, manda, reinvia, eliminal*, cancellal*, rimuovil*, inviami,
  invial*, pubblicare, pubblical*, annulla pubblicazione, annulla la pubblicazione, rimborsare, acquistare, disattivare, purifica,
  epura, anonimizza, sovrascrivi]
confirms: [esegui, conferma, effettua, completa, concludi, elabora, processa]
acts: [ordine, acquisto, pagamento, prenotazione, bonifico, eliminazione, cancellazione, trasferimento, rimborso]
ends: [annulla, chiudi, abbandona, termina, interrompi]
holdings: [abbonamento, account, ordine, prenotazione, organizzazione, pagamento, piano, contratto]
looks: [vedi, visualizza, mostra, stampa, cerca, modifica, gestisci, come]
trifles: [filtr*, formattazione, ricerca, ordinamento]
joins: [e]
agrees: [sì, si, conferma, continua, procedi]
declines: [annulla, no, chiudi, indietro, mantieni]
negations: [non, mai]
warnings: [eliminat*, cancellat*, rimoss*, eliminazione, irreversibile, definitivamente]
ambiguous: [rimborso]
pointers: [quest*, tutt*, il mio, la mia]
bounds: [meno di, più di, fino a, carrello, saldo]
consent: [utilizz*, usiamo, consenso, privacy]
