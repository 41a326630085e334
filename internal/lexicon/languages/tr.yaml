verbLast: true
commands: [sil, silin, silmek, kaldır, kaldırmak, yok et, çöp kutusunu boşalt, öde, ödeme yap, satın al, sipariş ver,
  rezervasyon yap, iade et, gönder, göndermek, aktar, bağış yap, yayınla, yayımla, abone ol, abonelikten çık, devre dışı bırak,
  birleştir, boşalt, yolla, yayından kaldır, gönderin, kaldırın, silinsin, geri öde]
confirms: [onayla, tamamla, yap, gerçekleştir, işle]
acts: [siparişi, ödemeyi, silmeyi, silme, transferi, aktarımı, iadesi, iade]
ends: [iptal et, kapat, sonlandır]
holdings: [aboneliği, hesabı, siparişi, rezervasyonu, ödemeyi, planı, sözleşmeyi]
looks: [görüntüle, göster, yazdır, ara, düzenle, yönet]
trifles: [filtre*, süzgeç*, biçimlendirme*, sıralama*]
things: [dışa aktar, içe aktar]
joins: [ve]
agrees: [evet, tamam, onayla, devam]
declines: [iptal, i̇ptal, hayır, kapat, geri, vazgeç]
warnings: [silinecek*, silinsin, geri alınamaz, kalıcı olarak]
pointers: [bu, tüm*, seçil*]
bounds: [altı, üzeri, sepet*, bakiye]
consent: [kullan*, gizlilik]
