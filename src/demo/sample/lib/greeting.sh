greeting() {
    echo Hello
}
