#!/usr/bin/env bash
# Tries each way of installing, far from the checkout. Build the application first.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
uv=$(command -v uv || echo "$root/.uv/bin/uv")
away=$(mktemp -d)
trap 'chmod -R u+w "$away"; rm -rf "$away"' EXIT
cd "$away"

best_of_size_4='"terms":\["time","ibh","vh"\]'

echo "The standalone application, read-only and with no Python on the PATH"
tar -xzf "$root"/dist/forwardfit-*.tar.gz
chmod -R a-w ForwardFit
alone() { env -i HOME="$away/home" PATH=/nowhere QT_QPA_PLATFORM=offscreen ForwardFit/forwardfit "$@"; }
alone --version > /dev/null
touch unpacked
alone monitor example:ozone --size 4 --json > monitor.json
grep -q "$best_of_size_4" monitor.json
for command in inspect rank outliers recommend; do alone "$command" example:hbk > /dev/null; done
alone recommend example:enzyme > /dev/null
alone fit example:stars --method mm --compare-solvers > /dev/null
alone report example:ozone --output report.html
alone report example:ozone --output report.pdf
grep -q "<svg\|<img" report.html
test -z "$(find home -name '*.nbc' -newer unpacked)"  # every kernel came compiled

"$uv" build --quiet --wheel --out-dir . "$root"
mkdir own
for name in analysis gui main resources; do echo "raise SystemExit('the user’s $name.py ran')" > "own/$name.py"; done
installed() { NUMBA_CACHE_DIR="$away/cache" "$away/installed/bin/forwardfit" "$@"; }
for source in "$away"/forwardfit-*.whl "git+file://$root"; do
    echo "Installed from $source"
    "$uv" venv --quiet --clear --python "$root/.venv/bin/python" installed
    "$uv" pip install --quiet --python installed "$source"
    test -z "$(grep -v '^forwardfit[/-]\|^\.\./' installed/lib/*/site-packages/forwardfit-*.dist-info/RECORD)"
    installed monitor example:ozone --size 4 --json > monitor.json
    grep -q "$best_of_size_4" monitor.json
    echo "  and from a folder with a user's own analysis.py, even when that is on Python's path"
    (cd own && PYTHONPATH=. installed report example:ozone --output report.html > /dev/null)
    grep -q "<img" own/report.html
    rm own/report.html
done
echo "Every install works."
