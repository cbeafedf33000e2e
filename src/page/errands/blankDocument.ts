const ID = 'tiller-blank';
/** A frame that is out of sight is not drawn, and gets no animation frames. */
const DRAWING_MS = 200;

/** Makes the document draw nothing, or undoes that, without touching its markup or styles. */
export async function blankDocument(isBlank: boolean): Promise<void> {
  for (const animation of document.getAnimations()) {
    if (animation.id === ID) animation.cancel();
  }
  if (!isBlank) return;
  // A modal dialog is drawn apart from the root, and so is not hidden with it.
  for (const layer of document.querySelectorAll(':root, :modal, :popover-open')) {
    layer.animate({ opacity: [0, 0] }, { id: ID, fill: 'both' });
  }
  await new Promise((resolve) => {
    setTimeout(resolve, DRAWING_MS);
    requestAnimationFrame(() => requestAnimationFrame(resolve));
  });
}
