# Sourced by the other scripts: installs what is missing, and chooses one build folder for all of them.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/naqsha/target}
PATH=$PATH:$HOME/.cargo/bin
# Incremental state makes a first build slower. It pays only for someone who edits the code.
export CARGO_INCREMENTAL=${CARGO_INCREMENTAL:-0}

has() { command -v "$1" >/dev/null; }

fail() {
    echo "error: $*" >&2
    exit 1
}

has_postgres() {
    local place
    for place in /usr/lib/postgresql/* /usr/pgsql-* {/opt/homebrew,/usr/local}/opt/postgresql@*; do
        [ -x "$place/bin/initdb" ] && return
    done
    has initdb
}

install_with_apt() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then
        has sudo || fail "as root, run: apt-get install $*"
        as_root=(sudo "${as_root[@]}")
    fi
    # One broken source in a list is no reason to give up on the others.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" ||
        fail "as root, run: apt-get install $*"
}

install_programs() {
    local apt=() brew=()
    has_postgres || [ -n "${1:-}" ] || { apt+=(postgresql); brew+=(postgresql@17); }
    has nats-server || [ -x /usr/sbin/nats-server ] || [ -n "${2:-}" ] ||
        { apt+=(nats-server); brew+=(nats-server); }
    has git || { apt+=(git ca-certificates); brew+=(git); }
    has git-lfs || { apt+=(git-lfs); brew+=(git-lfs); }
    has bwrap || [ "$(uname)" != Linux ] || apt+=(bubblewrap)
    has cc || { apt+=(gcc libc6-dev); brew+=(gcc); }
    [ ${#apt[@]} = 0 ] && return

    echo "Installing: ${apt[*]}"
    if has apt-get; then
        install_with_apt "${apt[@]}"
    elif has brew; then
        brew install "${brew[@]}"
    else
        fail "install these and put them on the PATH: ${apt[*]} (Postgres 14+, NATS 2.9+, git 2.38+)"
    fi
}

has_node() { has npm && node -e 'const [a, b] = process.versions.node.split("."); process.exit(+(a * 100 + +b < 2019))'; }

install_node() {
    PATH=$CARGO_TARGET_DIR/node/bin:$PATH
    if has_node; then
        return
    elif has micromamba; then
        micromamba create --quiet --yes -p "$CARGO_TARGET_DIR/node" -c conda-forge 'nodejs=22'
    elif has apt-get; then
        install_with_apt nodejs npm
    elif has brew; then
        brew install node
    fi
    hash -r
    has_node || fail "install Node.js 20.19 or later, then run this again"
}

# What the tests build and run inside of the sandbox. Maven works offline there, on Debian's libraries.
install_toolchains() {
    local package missing=() packages=(curl jq make perl python3-venv util-linux maven default-jdk-headless junit4
        libsurefire-java libmaven-{compiler,resources}-plugin-java gnupg openssh-client)
    has dpkg || fail "the tests of the sandbox need Debian or Ubuntu, for: ${packages[*]}"
    for package in "${packages[@]}"; do
        dpkg --status "$package" >/dev/null 2>&1 || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] || install_with_apt "${missing[@]}"
    PATH=$PATH:$CARGO_TARGET_DIR/go/bin
    if has go; then
        return
    elif has micromamba; then
        micromamba create --quiet --yes -p "$CARGO_TARGET_DIR/go" -c conda-forge go-nocgo
    else
        install_with_apt golang-go
    fi
}

# The git host of the tests. Debian has none.
install_gitea() {
    export NAQSHA_GITEA=${NAQSHA_GITEA:-$(command -v gitea || echo "$CARGO_TARGET_DIR/gitea/bin/gitea")}
    [ -x "$NAQSHA_GITEA" ] || ! has micromamba ||
        micromamba create --quiet --yes -p "$CARGO_TARGET_DIR/gitea" -c conda-forge gitea=1.25
    [ -x "$NAQSHA_GITEA" ] || fail "the tests need Gitea; install it, or micromamba"
}

# A cluster needs NATS 2.10, since 2.9 does not notice a hung server while it has messages to send it. Where
# the machine's own is older, this unpacks Debian 13's from the machine's mirror.
install_cluster_nats() {
    local folder=$CARGO_TARGET_DIR/nats mirror
    export NAQSHA_CLUSTER_NATS
    NAQSHA_CLUSTER_NATS=$(PATH=$PATH:/usr/sbin command -v nats-server)
    [[ $("$NAQSHA_CLUSTER_NATS" --version) == *v2.9.* ]] || return 0
    NAQSHA_CLUSTER_NATS=$folder/usr/sbin/nats-server
    [ ! -x "$NAQSHA_CLUSTER_NATS" ] || return 0
    apt-cache show nats-server >/dev/null 2>&1 && [ -n "$(apt-get indextargets)" ] || install_with_apt
    # shellcheck disable=SC2016 # Apt fills it in.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [ -n "$mirror" ] || fail "the tests of a cluster need nats-server 2.10 or later"
    mkdir -p "$folder/lists/partial"
    echo "deb $mirror trixie main" >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" download nats-server && dpkg --extract nats-server*.deb .)
}

# From conda-forge, because Debian has no Helm or API server, and its other packages would start daemons.
install_deploy_tools() {
    local tools=$CARGO_TARGET_DIR/deploy-tools program
    local packages=(kubernetes-{server,client}=1.34 kubernetes-helm=4 docker-compose=5 etcd=3 prometheus=2 nginx=1)
    if has micromamba && [ "$(cat "$tools/.installed" 2>/dev/null)" != "${packages[*]}" ]; then
        rm -rf "$tools"
        micromamba create --quiet --yes -p "$tools" -c conda-forge "${packages[@]}"
        echo "${packages[*]}" >"$tools/.installed"
    fi
    PATH=$tools/bin:$PATH:/usr/sbin:$tools/debian/usr/bin
    has promtool || ! has apt-get || unpack_promtool "$tools/debian"
    for program in helm kubectl kube-apiserver kube-controller-manager etcd docker-compose \
        prometheus promtool nginx openssl; do
        has "$program" || fail "the tests of deploy/ need $program; install it, or micromamba"
    done
}

# conda-forge's Prometheus leaves it out. Debian's has it, or in later releases has it as a package of its own.
unpack_promtool() (
    apt-cache show prometheus >/dev/null 2>&1 || install_with_apt # With no package, it only updates the lists.
    mkdir -p "$1" && cd "$1"
    apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus
    dpkg --extract prom*.deb . && rm prom*.deb
)

# Installs the npm packages of a folder, unless its lock file is as it was the last time.
install_packages() {
    local folder=$root/$1
    cmp -s "$folder/package-lock.json" "$folder/node_modules/.installed" && return
    npm --prefix "$folder" ci --ignore-scripts --no-audit --no-fund --loglevel error
    cp "$folder/package-lock.json" "$folder/node_modules/.installed"
}

has cargo || fail "install Rust 1.95 or later with rustup (https://rustup.rs), then run this again"

# Cargo goes by the times of files, so it would take what another checkout has built for this one's.
if [ "$(cat "$CARGO_TARGET_DIR/.checkout" 2>/dev/null)" != "$root" ]; then
    for profile in dev release; do
        [ ! -d "$CARGO_TARGET_DIR" ] ||
            cargo clean --quiet --workspace --profile "$profile" --manifest-path "$root/Cargo.toml" >&2 </dev/null
    done
    mkdir -p "$CARGO_TARGET_DIR"
    echo "$root" >"$CARGO_TARGET_DIR/.checkout"
fi
