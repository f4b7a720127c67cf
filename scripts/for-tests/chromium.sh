# The dashboard is tested in a real browser.
if ! have chromium && ! have chromium-browser; then
  say "installing Chromium, for the tests"
  { have apt-get && apt_install chromium; } || { have dnf && as_root dnf install -y -q chromium; } ||
    fail "the tests need Chromium on the PATH. Install it with your system's package manager, then run this again."
fi
