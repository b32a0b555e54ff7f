// Runs in every frame before the page does, in a world of its own: the page can neither read nor
// change it. It reports through the console, which unlike a web channel reaches every frame.
({ token, signal, hidden, markers, storageKeys }) => {
  const say = (kind, data = {}) => console.debug(token + JSON.stringify({ kind, ...data }));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const words = (text, limit) => (text ?? "").slice(0, limit * 4).replace(/\s+/g, " ").trim().slice(0, limit);
  const origin = (event) => event.composedPath()[0];
  const isField = (node) => node.isContentEditable || !!node.matches?.("input, textarea, select");
  const isMedia = (node) => node instanceof HTMLMediaElement;
  const isWeb = (url) => /^https?:/.test(url);

  // What must stay out of screenshots and addresses.
  const typedIn = new Map();
  const fieldsOf = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => {
      if (each.shadowRoot) return fieldsOf(each.shadowRoot);
      return each.localName === "input" || each.localName === "textarea" ? [each] : [];
    });
  const takesPrivateText = (field) =>
    !field.matches("[type=search], [role=searchbox], [name=q], [name=wd], [name=search_query]") &&
    !field.matches("select, [type=checkbox], [type=radio], [type=range], [type=hidden], [readonly]");
  let isInView = true;
  const isPrivate = () => {
    const shown = fieldsOf(document).filter((each) => each.checkVisibility());
    // On the way back, the engine fills a form in again.
    const isRefilled = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    return (
      shown.some((each) => each.type === "password") ||
      (isRefilled && shown.some((each) => takesPrivateText(each) && each.value !== each.defaultValue)) ||
      [...typedIn.keys()].some((each) => each.isConnected && (each.value ?? each.textContent))
    );
  };
  const onInput = (event) => {
    const field = origin(event);
    if (!isField(field) || !takesPrivateText(field)) return;
    if (!typedIn.has(field)) typedIn.set(field, String(Math.random()));
    // So that it can be blanked if the form puts it in an address. It is never stored.
    say("typed", { key: typedIn.get(field), name: field.getAttribute("name") ?? "", value: field.value?.slice(0, 4096) ?? "" });
  };

  const onClick = (event) => {
    const path = event.composedPath();
    if (isMedia(path[0]) && path[0].error) unplayable(path[0], true);
    if (event.button > 1) return;
    const control = path.find((node) => node.matches?.("a[href], area[href], button, [role=button]"));
    const mayQuote = control && !path.some(isField) && !control.querySelector("input, textarea");
    say("click", {
      element: (control ?? path[0]).localName ?? "",
      text: mayQuote ? words(control.innerText || control.ariaLabel, 120) : "",
      link: typeof control?.href === "string" ? control.href.slice(0, 4096) : "",
    });
  };

  let deepest = 0, scrolledPage;
  const onScrolled = (event) => {
    const box = event.target === document ? document.scrollingElement : event.target;
    if (self !== top || !box || box.clientHeight < innerHeight / 2) return;
    if (scrolledPage !== location.href) [deepest, scrolledPage] = [0, location.href];
    const depth = Math.min(100, Math.round((100 * (box.scrollTop + box.clientHeight)) / box.scrollHeight));
    if (depth >= Math.min(deepest + 5, 100) && depth > deepest) say("scroll", { depth: (deepest = depth) });
  };

  const onCopy = (event) => {
    const text = getSelection().toString(), source = origin(event);
    if (source.type !== "password") say("copy", { length: text.length, text: isField(source) ? "" : text.slice(0, 500) });
  };
  const onPaste = (event) => {
    if (origin(event).type !== "password") say("paste", { length: event.clipboardData.getData("text").length });
  };

  // Media.
  const unattached = new Set();
  const allMedia = () => [...new Set([...all("video, audio"), ...unattached])];
  const isDecoration = (media) => media.muted && media.loop && !media.controls;
  const describe = (media) => {
    const own = media ? [media.currentSrc, media.src, ...[...media.querySelectorAll("source")].map((each) => each.src)] : [];
    const fetched = performance.getEntriesByType("resource").map((each) => each.name);
    const lists = fetched.filter((url) => /\.(m3u8|mpd)($|\?)/.test(url));
    const tracks = [...(media?.querySelectorAll("track[src]") ?? [])].filter((each) => each.kind !== "metadata");
    return {
      page: location.href,
      urls: [...new Set([...own, ...lists])].filter(isWeb).slice(0, 6),
      tracks: tracks.slice(0, 50).map((each) => [each.src, each.label || each.srclang]),
    };
  };
  const unplayable = (media, wanted) => {
    if (wanted || !media || !isDecoration(media)) say("unplayable", describe(media));
  };
  const handled = new WeakSet();
  let playingAt = -Infinity;
  const onMedia = (event) => {
    const media = event.target.localName === "source" ? event.target.parentElement : event.target;
    if (!event.isTrusted || !isMedia(media) || handled.has(event)) return;
    handled.add(event);
    if (event.type === "error") {
      // A later <source> may yet play.
      const hasSource = () => media.currentSrc || media.querySelector("source");
      setTimeout(() => (media.error || media.networkState === 3) && hasSource() && unplayable(media), 50);
    } else if (event.type === "loadedmetadata") {
      // With sound that it can decode, the engine drops the picture and reports nothing.
      const isFilm = media.localName === "video" && /\.(mp4|m4v|mov)($|\?)/.test(media.currentSrc);
      if (isFilm && !media.videoWidth) unplayable(media);
    } else if (event.type === "timeupdate") {
      if (media.paused || isDecoration(media) || event.timeStamp - playingAt < 1000) return;
      playingAt = event.timeStamp;
      say("playing");
    } else if (!isDecoration(media)) {
      const url = isWeb(media.currentSrc) ? media.currentSrc : location.href;
      const action = event.type === "seeked" ? "seek" : event.type;
      say("media", { action, position_ms: Math.round(media.currentTime * 1000), url, player: "page" });
    }
  };
  const mediaEvents = ["error", "loadedmetadata", "play", "pause", "seeked", "ended", "timeupdate"];
  let codecCheck, hasBuffer = false;
  const onCodecRefused = () => {
    // Many pages only ask, and then play something else.
    const showsMedia = "video, audio, meta[property^='og:video'], meta[property='og:type'][content^=video]";
    codecCheck ??= setTimeout(() => {
      codecCheck = undefined;
      const media = allMedia(), isUnderWay = hasBuffer || media.some((each) => each.readyState);
      if (document.querySelector(showsMedia) && !isUnderWay) unplayable(media[0], true);
    }, 2500);
  };

  // From hooks.js.
  const onSignal = (event) => {
    event.stopImmediatePropagation();
    const media = event.relatedTarget ?? origin(event);
    if (isMedia(media)) {
      if (!document.contains(media)) {
        unattached.add(media);
        if (unattached.size > 50) unattached.delete(unattached.values().next().value);
        for (const name of mediaEvents) media.addEventListener(name, onMedia);
      }
      if (media.error || (media.networkState === 3 && media.currentSrc)) unplayable(media);
    } else if (event.detail === "codec") {
      onCodecRefused();
    } else if (event.detail === "buffer") {
      hasBuffer = true;
    } else if (event.detail === "no-buffer") {
      unplayable(allMedia()[0]);
    } else if (typeof event.detail === "string") {
      const cut = event.detail.indexOf(" ");
      say("reply", { url: URL.parse(event.detail.slice(0, cut), document.baseURI)?.href ?? "", sample: event.detail.slice(cut + 1) });
    }
  };

  let lastFacts;
  const describePage = () => {
    const box = document.querySelector("textarea, [contenteditable=true], input[placeholder]:not([type=search])");
    if (!box) return;
    let stored = [];
    try {
      stored = storageKeys.filter((key) => key in localStorage);
    } catch {} // A sandboxed page has no storage.
    const facts = {
      url: location.href,
      title: document.title.slice(0, 200),
      prompt: words(box.placeholder || box.dataset.placeholder || box.ariaLabel, 200),
      prose: all("p, li, td, pre").slice(0, 300).reduce((sum, each) => sum + each.textContent.length, 0),
      article: !!document.querySelector("article, meta[property='og:type'][content=article]"),
      marks: [...markers.filter((each) => document.querySelector(each)), ...stored],
      framed: self !== top,
    };
    if (lastFacts !== (lastFacts = JSON.stringify(facts))) say("page", facts);
  };
  const onLoaded = (event) => {
    if (event.target !== document) return;
    if (self !== top) {
      new IntersectionObserver((changes) => (isInView = changes.at(-1).isIntersecting)).observe(document.documentElement);
      say("frame");
    }
    for (const delay of [200, 2000]) setTimeout(describePage, delay);
  };

  const handlers = {
    click: onClick, auxclick: onClick, input: onInput, scrollend: onScrolled, copy: onCopy, cut: onCopy,
    paste: onPaste, DOMContentLoaded: onLoaded,
    focusin: (event) => isField(origin(event)) && setTimeout(describePage),
  };
  const ifReal = (event) => event.isTrusted && handlers[event.type](event);
  const listen = () => {
    for (const name in handlers) addEventListener(name, ifReal, true);
    for (const name of mediaEvents) addEventListener(name, onMedia, true);
    addEventListener(signal, onSignal, true);
  };
  listen();
  if (self === top) say("document");
  // document.open() drops the window's listeners, but not these two.
  performance.addEventListener(signal, listen);
  new MutationObserver(listen).observe(document, { childList: true });

  // An adopted sheet is not subject to the page's content security policy.
  const host = location.hostname.replace(/\.$/, "");
  const selectors = hidden.flatMap(([hosts, each]) => (new RegExp(hosts).test(host) ? each : []));
  if (selectors.length) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(selectors.map((each) => `${each} { display: none !important }`).join("\n"));
    const adopt = () => document.adoptedStyleSheets.includes(sheet) || document.adoptedStyleSheets.push(sheet);
    adopt();
    new MutationObserver(adopt).observe(document, { childList: true, subtree: true });
  }

  self.baseliner = {
    isPrivate,
    objectIfPrivate: () => self !== top && isInView && isPrivate() && say("private"),
    pause: () => allMedia().forEach((each) => each.pause()),
    media: () => JSON.stringify(describe(allMedia()[0])),
  };
}
