expect "Hello, World!" "$(sh greet.sh)"
