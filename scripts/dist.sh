#!/usr/bin/env bash
# Builds a wheel, a tarball and a .deb of one binary, for this machine's architecture, with their checksums.
#
#   scripts/dist.sh FOLDER-OF-MATURIN OUTPUT-FOLDER
set -euo pipefail

tools=$(cd "${1:?usage: scripts/dist.sh FOLDER-OF-MATURIN OUTPUT-FOLDER}" && pwd)
if [ "$(uname -s)" != Linux ] || ! command -v dpkg-deb >/dev/null; then
    echo "error: the packages are built on Linux, with dpkg-deb. Elsewhere, run: make install" >&2
    exit 1
fi
rm -rf "${2:?}"
mkdir -p "$2"
out=$(cd "$2" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022

# manylinux2014 stands for glibc 2.17, and maturin refuses a binary that needs any other library.
PATH="$tools:$PATH" maturin build --release --locked --zig --compatibility manylinux2014 --out "$out"
"$tools/python" -m zipfile --extract "$out"/*.whl "$stage/wheel"
binary=$(echo "$stage"/wheel/*.data/scripts/redlq)
chmod +x "$binary"
version=$("$binary" --version | cut -d' ' -f2)

# lay_out PREFIX
lay_out() {
    make --silent install BINARY="$binary" PREFIX="$1" DESTDIR=
    install -D -m 644 -t "$1/share/doc/redlq" README.md CHANGELOG.md CONTRIBUTING.md LICENSE-*
    cp -R --no-preserve=mode docs examples "$1/share/doc/redlq"
}

name="redlq-$version-$(uname -m)-linux"
lay_out "$stage/$name"
tar --create --gzip --owner=0 --group=0 --sort=name --file "$out/$name.tar.gz" --directory "$stage" "$name"

lay_out "$stage/deb/usr"
mv "$stage/deb/usr/share/zsh/site-functions" "$stage/deb/usr/share/zsh/vendor-completions"
gzip -9n "$stage"/deb/usr/share/man/*/*
install -m 644 LICENSE-MIT "$stage/deb/usr/share/doc/redlq/copyright"
mkdir "$stage/deb/DEBIAN"
cat >"$stage/deb/DEBIAN/control" <<END
Package: redlq
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The redlq authors
Installed-Size: $(du -sk "$stage/deb/usr" | cut -f1)
Depends: libc6 (>= 2.17)
Section: database
Priority: optional
Description: on-call tool for job queues on Redis
 It finds what is wrong with a queue, explains its failing jobs, and sends
 them back safely.
END
dpkg-deb --root-owner-group -Zxz --build "$stage/deb" "$out" >/dev/null

cd "$out"
sha256sum -- * | tee "$stage/sums"
mv "$stage/sums" SHA256SUMS
