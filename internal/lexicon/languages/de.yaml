verbLast: true
commands: [löschen, lösche, entfernen, entferne, vernichten, papierkorb leeren, in den papierkorb, deinstallieren, zahlen,
  bezahlen, kaufen, bestellen, buchen, erstatten, zurückerstatten, senden, absenden, versenden, abschicken, verschicken,
  überweisen, übertragen, spenden, veröffentlichen, abonnieren, abbestellen, kündigen, stornieren, deaktivieren, widerrufen,
  zusammenführen, bereinigen, leeren, zurückziehen, zurückziehen, depublizieren, veröffentlichung aufheben, austragen, zuschicken,
  schicken, sende, versende, schicke, bezahle, kaufe, veröffentliche, sperren, rückerstatten, anonymisieren, überschreiben]
confirms: [bestätigen, abschließen, aufgeben, ausführen, verarbeiten, durchführen, veranlassen]
acts: [bestellung, kauf, zahlung, buchung, überweisung, löschung, löschvorgang, kündigung, erstattung, rückerstattung,
  rückzahlung]
ends: [schließen, beenden, auflösen, verlassen, abbrechen, einstellen]
holdings: [konto, abo, abonnement, organisation, zahlung, bestellung, vertrag, mitgliedschaft, tarif]
looks: [anzeigen, ansehen, drucken, suchen, verwalten, bearbeiten, verfolgen]
heads: [und fakten]
trifles: [filter, formatierung, sortierung]
fillers: [jetzt, endgültig]
joins: [und]
agrees: [ja, bestätigen, weiter, fortfahren]
declines: [abbrechen, nein, schließen, zurück, behalten, später]
negations: [nicht, nie]
warnings: [gelöscht, entfernt, unwiderruflich, nicht rückgängig]
pointers: [diese*, alle*, ausgewählte*, mein*]
bounds: [unter, über, bis, warenkorb, guthaben]
consent: [verwende*, nutz*, einwilligung, zustimmung, datenschutz*]
