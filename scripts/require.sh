#!/usr/bin/env bash
# Makes sure that each named tool is there. A missing one is installed with the system's package
# manager, or, where that has none, named along with how to get it.
#
#   scripts/require.sh server promtool python luacheck shellcheck time micromamba cargo-fuzz
#   scripts/require.sh node sidekiq symfony laravel rubocop phpcs zsh openssl tmux dejavu
set -euo pipefail

have() { command -v "$1" >/dev/null; }

fail() {
    echo "error: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Debian starts a service as soon as it is installed, unless policy-rc.d forbids it.
apt_install() (
    policy=/usr/sbin/policy-rc.d
    if [ ! -e "$policy" ]; then
        trap 'as_root rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null
        as_root chmod +x "$policy"
    fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
    if [ -d /run/systemd/system ] && systemctl --quiet is-enabled "$1" 2>/dev/null; then
        as_root systemctl disable "$1"
    fi
)

# install_package WHAT APT DNF PACMAN BREW, the last four being package names
install_package() {
    local what=$1 package command
    if have apt-get; then
        package=$2 command=(apt_install)
    elif have dnf; then
        package=$3 command=(as_root dnf install --assumeyes)
    elif have pacman; then
        package=$4 command=(as_root pacman --sync --noconfirm)
    elif have brew; then
        package=$5 command=(brew install)
    else
        fail "$what is missing, and so are apt-get, dnf, pacman and brew. Put it on PATH and try again."
    fi
    echo "$what is missing: installing the system package '$package'. No service is started." >&2
    "${command[@]}" "$package" >&2
}

# debian_packages WHAT PACKAGE..., for what other systems package under other names or not at all
debian_packages() {
    local what=$1
    shift
    have apt-get || fail "$what is missing. Install what Debian calls $*, and try again."
    echo "$what is missing: installing the system packages $*. No service is started." >&2
    apt_install "$@" >&2
}

have_symfony() {
    local component
    php --ri redis >/dev/null 2>&1 || return
    for component in Messenger Messenger/Bridge/Redis EventDispatcher DependencyInjection ErrorHandler \
        Serializer PropertyAccess PropertyInfo; do
        php -r "exit(stream_resolve_include_path('Symfony/Component/$component/autoload.php') ? 0 : 1);" || return
    done
}

for tool in "$@"; do
    case $tool in
    server)
        [ -n "${REDLQ_TEST_SERVER:-}" ] || have redis-server || have valkey-server ||
            install_package "redis-server or valkey-server" redis-server valkey-compat-redis valkey redis
        ;;
    promtool)
        { have promtool && have prometheus; } ||
            install_package Prometheus prometheus golang-github-prometheus prometheus prometheus
        ;;
    python)
        "${PYTHON:-python3}" -c 'import ensurepip, venv' 2>/dev/null ||
            install_package "Python with venv" python3-venv python3 python python
        "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            fail "the SDKs need Python 3.11 or later. Name one, as in: make test PYTHON=python3.12"
        ;;
    zsh | openssl | tmux)
        have "$tool" || install_package "$tool" "$tool" "$tool" "$tool" "$tool"
        ;;
    dejavu)
        [ -n "$(find /usr/share/fonts ~/Library/Fonts -name DejaVuSansMono-Bold.ttf 2>/dev/null)" ] ||
            install_package "The font DejaVu Sans Mono" fonts-dejavu-core dejavu-sans-mono-fonts ttf-dejavu font-dejavu
        ;;
    luacheck)
        have luacheck || install_package luacheck lua-check luacheck luacheck luacheck
        ;;
    shellcheck)
        have shellcheck || install_package shellcheck shellcheck ShellCheck shellcheck shellcheck
        ;;
    time)
        type -P gtime >/dev/null || type -P time >/dev/null || install_package "GNU time" time time time gnu-time
        ;;
    micromamba)
        have micromamba ||
            fail "micromamba installs the servers and cargo-deny from conda-forge, and is missing. See https://mamba.readthedocs.io"
        ;;
    cargo-fuzz)
        have cargo-fuzz || cargo install --locked cargo-fuzz
        ;;
    node)
        have npm || install_package "Node.js with npm" npm npm npm node
        node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' ||
            fail "the BullMQ workers need Node.js 20 or later. Put one on PATH and try again."
        ;;
    sidekiq)
        ruby -e 'gem "sidekiq"; gem "activejob"' 2>/dev/null ||
            debian_packages "Sidekiq with ActiveJob" ruby ruby-sidekiq ruby-activejob
        ;;
    symfony)
        have_symfony || debian_packages "Symfony Messenger" php-cli php-redis \
            php-symfony-{messenger,redis-messenger,event-dispatcher,dependency-injection,error-handler} \
            php-symfony-{serializer,property-access,property-info}
        ;;
        laravel)
        php -r "exit(extension_loaded('redis') && stream_resolve_include_path('Illuminate/autoload.php') ? 0 : 1);" 2>/dev/null ||
            debian_packages Laravel php-cli php-redis php-laravel-framework
        ;;
    rubocop)
        have rubocop || debian_packages RuboCop rubocop
        ;;
    phpcs)
        have phpcs || debian_packages PHP_CodeSniffer php-codesniffer php-xml
        ;;
    *) fail "unknown tool '$tool'" ;;
    esac
done
