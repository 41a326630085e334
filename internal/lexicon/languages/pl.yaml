commands: [usuń, usunąć, skasuj, skasować, wymaż, zniszcz, opróżnij kosz, odinstaluj, zapłać, płacę, kup, kupuję, zamów, zamawiam,
  zarezerwuj, zwróć pieniądze, wyślij, wysłać, przelej, przekaż, opublikuj, publikuj, subskrybuj, dezaktywuj, unieważnij, odwołaj,
  scal, opróżnij, prześlij ponownie, cofnij dostęp, cofnij publikację, wycofaj publikację, usuwaj, prześlij, zwróć, refunduj,
  opłać, anonimizuj, nadpisz]
confirms: [potwierdź, złóż, sfinalizuj, wykonaj, procesuj, przetwórz, zrealizuj, dokonaj]
acts: [zamówienie, zakup, płatność, rezerwację, przelew, usunięcie, transfer, zwrot]
ends: [anuluj, zamknij, opuść, przerwij, zakończ, rozwiąż]
holdings: [subskrypcję, konto, zamówienie, rezerwację, organizację, abonament, płatność, plan, umowę]
looks: [zobacz, pokaż, wyświetl, drukuj, szukaj, edytuj, zarządzaj, jak]
trifles: [filtr*, formatowanie, sortowani*]
joins: [i, oraz]
agrees: [tak, potwierdź, kontynuuj]
declines: [anuluj, nie, zamknij, wstecz, wróć, zachowaj]
negations: [nie, nigdy]
warnings: [usunięt*, usunięcie, nieodwracaln*, nie można cofnąć, trwale]
pointers: [ten, tę, to, te, tego, wszystk*, wybran*, zaznaczon*, moje]
bounds: [poniżej, powyżej, koszyk, saldo]
consent: [używa*, korzysta*, zgod*, prywatnoś*]
