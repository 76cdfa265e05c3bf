// The gallery of example scenes.

const $ = (selector) => document.querySelector(selector);

/** The example that the playground starts with. */
export const FIRST = "tour";

/** Makes a card for each of the `scenes`, and calls `onPick` with the text of one that is chosen. */
export function fillGallery(scenes, onPick) {
  for (const name of new Set([FIRST, ...scenes.keys()])) {
    const text = scenes.get(name);
    const card = $("#card").content.firstElementChild.cloneNode(true);
    card.querySelector(".name").textContent = titleOf(name);
    card.querySelector(".dim").textContent = /^dim = 2$/m.test(text) ? "2D" : "3D";
    card.querySelector(".about").textContent = firstSentence(text);
    card.onclick = () => {
      $("#gallery").close();
      onPick(text);
    };
    $("#cards").append(card);
  }
  $("#show-gallery").onclick = () => $("#gallery").showModal();
}

/** Turns `rope-bridge` into `Rope bridge`. */
export function titleOf(name) {
  return name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
}

/** That of the comment at the top of a scene. */
function firstSentence(text) {
  const comment = text.match(/^(#.*\n)*/)[0].replaceAll(/^# ?/gm, "");
  return comment.match(/.*?\.(?=\s)/s)?.[0] ?? comment;
}
