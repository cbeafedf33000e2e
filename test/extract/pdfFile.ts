const LATIN_FONT = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>';
/** Its codes are Shift JIS, which only a character map turns into text. */
export const JAPANESE_FONT = `<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font
  /Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
  /FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>>>]>>`;
export const ENCRYPTION = `/ID[<${'ab'.repeat(16)}><${'ab'.repeat(16)}>]
  /Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'12'.repeat(32)}>/U<${'34'.repeat(32)}>>>`;

/** A small PDF. Each page is a string in PDF's syntax, such as `(Hello)`, or empty for a page that is only drawn. */
export function pdfFile(pages: string[], { font = LATIN_FONT, trailer = '' } = {}): Buffer {
  const kids = pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ');
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', `<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`, font];
  for (const text of pages) {
    const content = text ? `BT /F 12 Tf 20 100 Td ${text} Tj ET` : '20 20 99 99 re f';
    const resources = '/MediaBox[0 0 300 200]/Resources<</Font<</F 3 0 R>>>>';
    objects.push(`<</Type/Page/Parent 2 0 R${resources}/Contents ${objects.length + 2} 0 R>>`);
    objects.push(`<</Length ${content.length}>>stream\n${content}\nendstream`);
  }
  let file = '%PDF-1.4\n';
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${index}trailer<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`,
  );
}
