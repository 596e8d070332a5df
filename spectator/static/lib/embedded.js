// Whether the page is for a stream or another site's frame, with ?embed=1.

/** Such a page has no controls, and asks the server as nobody, whoever is signed in. */
export const isEmbedded = "embedded" in document.documentElement.dataset;
