verbLast: true
commands: [verwijderen, verwijder, wissen, wis, vernietigen, prullenbak legen, betalen, betaal, kopen, koop, bestellen, bestel,
  boeken, terugbetalen, verzenden, verzend, versturen, verstuur, stuur, overmaken, overdragen, doneren, publiceren, publiceer,
  abonneren, opzeggen, deactiveren, intrekken, samenvoegen, opschonen, opruimen, sturen, depubliceren, depubliceer,
  publicatie intrekken, trek de publicatie, zend, zenden, deactiveer, terugstorten, deïnstalleren, anonimiseren, overschrijven]
confirms: [bevestigen, bevestig, plaatsen, plaats, afronden, verwerk, verwerken, uitvoeren, voer]
acts: [bestelling, aankoop, betaling, boeking, verwijdering, overdracht, terugbetaling, restitutie]
ends: [annuleren, annuleer, sluiten, beëindigen, verlaten, verlaat, stopzetten, stop, beëindig]
holdings: [abonnement, account, bestelling, boeking, organisatie, betaling, facturatiepakket, contract, lidmaatschap]
looks: [bekijken, bekijk, tonen, toon, afdrukken, zoeken, bewerken, beheren]
trifles: [filter*, opmaak, sortering]
fillers: [nu, definitief]
joins: [en]
agrees: [ja, bevestigen, doorgaan, oké]
declines: [annuleren, annuleer, nee, sluiten, terug, behouden]
negations: [niet, nooit]
warnings: [verwijderd, gewist, niet ongedaan, definitief]
pointers: [dit, deze, alle*, geselecteerde, mijn]
bounds: [onder, boven, tot, winkelwagen, saldo]
consent: [gebruik*, toestemming, privacy*]
