// Lets the keyboard reach, and so scroll, an equation or a table that is wider than the page.
"use strict";
{
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  byhand.watchOverflow = (root) => {
    for (const box of root.querySelectorAll(".equation, .table, .maths.long")) observer.observe(box);
  };
  byhand.watchOverflow(document);
  // The maths font changes widths without resizing the boxes.
  document.fonts.ready.then(() => {
    observer.disconnect();
    byhand.watchOverflow(document);
  });
}
