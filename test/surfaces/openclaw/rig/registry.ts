import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../../rig/programs.ts";

/** A stand-in for an npm registry on loopback, so that installing the plugin needs no network. */
export class Registry {
  url = "";
  readonly #packuments = new Map<string, { name: string; versions: object; "dist-tags": object }>();
  readonly #tarballs = new Map<string, Uint8Array>();
  readonly #server = createServer((request, response) => {
    const path = decodeURIComponent(request.url ?? "").slice(1);
    const packument = this.#packuments.get(path);
    if (packument) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(packument));
    else response.writeHead(this.#tarballs.has(path) ? 200 : 404).end(this.#tarballs.get(path));
  });

  /** Opens with the package's run-time dependencies, as they are installed here. */
  async open() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    const names = new Set(dependenciesOf(ROOT));
    for (const name of names) {
      const folder = realpathSync(join(ROOT, "node_modules", name));
      await this.publish(folder);
      for (const next of dependenciesOf(folder)) names.add(next);
    }
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  async publish(folder: string) {
    const manifest = manifestOf(folder);
    const { name, version } = manifest;
    const { stdout: tarball } = await execa({ encoding: "buffer" })`tar -cz -C ${dirname(folder)} ${basename(folder)}`;
    const path = `${name}/-/${version}.tgz`;
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const release = { ...manifest, dist: { tarball: `${this.url}/${path}`, integrity } };
    const versions = { ...this.#packuments.get(name)?.versions, [version]: release };
    this.#tarballs.set(path, tarball);
    this.#packuments.set(name, { name, versions, "dist-tags": { latest: version } });
  }
}

function manifestOf(folder: string) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

function dependenciesOf(folder: string) {
  return Object.keys(manifestOf(folder).dependencies ?? {});
}
