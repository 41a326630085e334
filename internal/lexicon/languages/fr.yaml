commands: [supprimer, supprimez, effacer, retirer, enlever, détruire, purger, vider la corbeille, mettre à la corbeille,
  désinstaller, payer, payez, acheter, commander, réserver, rembourser, envoyer, renvoyer, transférer, virer, publier, s'abonner,
  se désabonner, résilier, désactiver, révoquer, fusionner, vider, expédier, ôter, dépublier, envoyez, renvoyez, effacez, retirez,
  publiez, achetez, commandez, remboursez, annuler la publication, bannir, anonymiser, écraser, régler]
confirms: [confirmer, valider, passer, finaliser, effectuer, procéder, traiter, exécuter, processus]
acts: [commande, achat, paiement, réservation, virement, suppression, remboursement, transfert]
ends: [annuler, fermer, clôturer, quitter, arrêter, terminer, mettre fin]
holdings: [abonnement, compte, commande, réservation, organisation, paiement, forfait, contrat, adhésion]
looks: [voir, afficher, imprimer, suivre, rechercher, modifier, gérer, comment]
trifles: [filtre*, mise en forme, tri, recherche]
joins: [et, puis]
agrees: [oui, confirmer, continuer, valider, d'accord]
declines: [annuler, non, fermer, retour, conserver, garder, plus tard]
negations: [ne pas, jamais]
warnings: [supprimé*, suppression, effacé*, irréversible, définitivement]
ambiguous: [remboursement]
pointers: [ce, cet, cette, ces, tout*, tous, mon, ma, mes]
bounds: [moins de, plus de, panier, solde]
consent: [utilis*, consentement, confidentialité]
