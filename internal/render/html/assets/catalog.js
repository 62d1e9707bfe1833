// The classes of a launch, and their headers. A class that is defined elsewhere is
// listed too if a category extends it.

class Catalog {
  constructor(launch, { images, headersPerBlock }) {
    Object.assign(this, { headersPerBlock, classes: [], byName: new Map(), categories: new Map(), unpacked: new Map() });
    const indexes = new Map(images.map((index) => [`${index.uuid} ${index.path}`, index]));
    const realized = Map.groupBy(launch.realized, (entry) => entry.class);
    for (const { name: image, path, uuid } of launch.images) {
      const index = indexes.get(`${uuid} ${path}`);
      index?.classes.forEach((name, position) => {
        const runtimeName = index.runtimeNames[position] ?? name;
        this.add({
          name: name || "(unreadable)", runtimeName, image, index, position, superclass: index.superclasses[position],
          realized: realized.get(runtimeName)?.find((entry) => entry.image === image),
        });
      });
      index?.extended.forEach((name, i) => {
        if (!this.categories.has(name)) this.categories.set(name, []);
        this.categories.get(name).push({ image, index, position: index.classes.length + i });
      });
    }
    for (const name of this.categories.keys()) {
      const entry = realized.get(name)?.[0];
      if (name && !this.byName.has(name)) this.add({ name, runtimeName: name, image: entry?.image, superclass: entry?.superclass, realized: entry });
    }
    // Private classes come late, and those that are only extended last.
    const rank = (cls) => (cls.index ? +(cls.key[0] === "_") : 2);
    this.classes.sort((a, b) => rank(a) - rank(b) || (a.key < b.key ? -1 : +(a.key > b.key)));
  }

  add(cls) {
    cls.key = cls.name.toLowerCase();
    this.classes.push(cls);
    this.byName.set(cls.name, cls).set(cls.runtimeName, cls);
  }

  // header is that of a class or a category. The last few blocks stay unpacked.
  async header({ index, position }) {
    const block = index.firstBlock + Math.floor(position / this.headersPerBlock);
    if (this.unpacked.size > 64) this.unpacked.clear();
    if (!this.unpacked.has(block)) this.unpacked.set(block, unpack(block).then((text) => text.split("\0")));
    return (await this.unpacked.get(block))[position % this.headersPerBlock];
  }
}
