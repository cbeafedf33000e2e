export type WordKind = 'pay' | 'delete' | 'upload' | 'send';

// English, German, French, Spanish, Portuguese, Italian, Dutch, Swedish, Polish, Turkish, Russian, Ukrainian, Arabic,
// Hindi, Indonesian, Vietnamese, Chinese, Japanese and Korean. Case and accents do not matter.

const WORDS: Record<WordKind, string> = {
  pay: `pay, buy, purchase, donate, subscribe, transfer, withdraw, order now, book now, reserve now, place bid,
    place order, place your order, place my order, complete order, confirm order, submit order, complete checkout,
    confirm payment, make payment, make a payment, submit payment, complete payment, confirm booking, complete booking,
    bezahlen, zahlen, kaufen, bestellen, buchen, überweisen, spenden, bestellung abschließen, bestellung aufgeben,
    payer, acheter, commander, valider la commande, valider ma commande, passer la commande, faire un don,
    pagar, comprar, transferir, donar, doar, realizar pedido, confirmar pedido, finalizar compra, finalizar pedido,
    paga, pagare, acquista, compra ora, ordina ora, conferma ordine, betalen, betaal, kopen, koop, overmaken,
    betala, köp, zapłać, płacę, kup, kupuję, zamawiam, öde, ödeme yap, satın al,
    оплатить, купить, заказать, оформить заказ, оплатити, сплатити, купити, ادفع, شراء, भुगतान करें, खरीदें, bayar, beli,
    thanh toán, mua ngay, 支付, 付款, 购买, 購買, 下单, 提交订单, 转账, 支払う, 購入, 注文する, 注文を確定, 送金, 결제, 구매, 주문하기, 송금`,
  delete: `delete, remove, erase, destroy, trash, discard, purge, wipe, revoke, terminate, deactivate, close account,
    close my account, cancel subscription, cancel membership, cancel order, cancel booking,
    löschen, entfernen, papierkorb, kündigen, supprimer, effacer, corbeille, résilier, eliminar, borrar, suprimir,
    papelera, excluir, apagar, remover, lixeira, elimina, rimuovi, cestino, verwijder, verwijderen, radera, ta bort,
    usuń, sil, kaldır, удалить, видалити, حذف, हटाएं, hapus, xóa, 删除, 刪除, 移除, 削除, 삭제`,
  upload: `upload, hochladen, téléverser, subir, carregar arquivo, carica file, uploaden, ladda upp, prześlij,
    karşıya yükle, загрузить файл, अपलोड, unggah, tải lên, 上传, 上傳, アップロード, 업로드`,
  send: `send, resend, submit, publish, tweet, senden, absenden, abschicken, versenden, veröffentlichen, envoyer,
    publier, soumettre, enviar, publicar, invia, inviare, pubblica, verzenden, verzend, versturen, verstuur, skicka,
    wyślij, opublikuj, gönder, отправить, опубликовать, надіслати, إرسال, भेजें, kirim, gửi, 发送, 發送, 傳送, 提交, 发布,
    送信, 投稿する, 보내기, 전송, 제출`,
};

/** These often only open a form. They send once a message has been written. */
const MESSAGE_WORDS = `post, reply, comment, share, invite, message, chat, posten, antworten, kommentieren, nachricht,
  kommentar, répondre, commenter, commentaire, responder, comentar, mensaje, mensagem, comentario, rispondi, commenta,
  messaggio, bericht, reageren, ответить, сообщение, 回复, 评论, 消息, 返信, 投稿, コメント, メッセージ, 댓글, 메시지`;

const HARMLESS = /\b(?:remove|delete) (?:\w+ )?(?:filters?|formatting)\b/g;
/** Scripts whose words have no spaces around them, or take their endings without one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

const KINDS = ['pay', 'delete', 'upload', 'send'] as const;
const patterns = new Map<string, RegExp>();

/** The gravest thing that these words say. */
export function kindOfWords(text: string): WordKind | undefined {
  const plain = normalise(text).replace(HARMLESS, '');
  return KINDS.find((kind) => patternOf(WORDS[kind]).test(plain));
}

export function speaksOfMessage(text: string): boolean {
  return patternOf(MESSAGE_WORDS).test(normalise(text));
}

/** Built on first use, which a throw-away session never comes to. */
function patternOf(list: string): RegExp {
  const known = patterns.get(list);
  if (known) return known;
  const words = list.split(',').map(normalise);
  const unspaced = words.filter((word) => UNSPACED.test(word));
  const spaced = words.filter((word) => !UNSPACED.test(word));
  const pattern = new RegExp([`(?:^| )(?:${spaced.join('|')})(?: |$)`, ...unspaced].join('|'), 'u');
  patterns.set(list, pattern);
  return pattern;
}

/** Lower-case words with one space between them. `deleteRow` and `btn-delete` fall apart too. */
function normalise(text: string): string {
  return text
    .replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replaceAll('ı', 'i')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .replace(/\bpay pal\b/g, 'paypal')
    .trim();
}
