//! The settings of a machine that exists only as a folder and some variables.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::*;

fn read(files: &[(&str, &str)], variables: &[(&str, &str)]) -> PackageSettings {
    let root = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let file = root.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }
    let variables =
        variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    PackageSettings::read(&Machine {
        variables,
        home: root.path().join("home"),
        root: root.path().to_owned(),
    })
}

fn text(rendering: &Rendering) -> String {
    format!("{:?} {:?}", rendering.files, rendering.variables)
}

#[test]
fn every_mirror_is_passed_on_and_its_credential_only_to_a_trusted_setup() {
    let maven = r#"<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><!-- NEVER-in-a-comment -->
        <servers><server><id>all</id><username>ci</username><password>${env.FOR_MAVEN}</password></server>
        <server><id>release</id><password>NEVER-to-publish</password></server></servers>
        <proxies><proxy><host>proxy.example</host><port>3128</port></proxy></proxies>
        <mirrors><mirror><id>all</id><mirrorOf>*</mirrorOf><url>https://maven.example/?a&amp;b</url></mirror></mirrors>
        <profiles><profile><id>p</id><properties><gpg.passphrase>NEVER-to-sign</gpg.passphrase></properties></profile></profiles></settings>"#;
    let files = [
        (
            "etc/pip.conf",
            "[global]\nindex-url = https://ci:SECRET-of-pip@pip.example/simple\nproxy = http://a:NEVER@p:1",
        ),
        (
            "home/.config/pip/pip.conf",
            "[global]\nextra_index_url =\n  https://one.example\n  https://two.example\n",
        ),
        (
            "home/.npmrc",
            "@a:registry=https://npm.example:8443/\n//npm.example:8443/:_authToken=${FOR_NPM}\n//other.example/:_authToken=NEVER-to-publish",
        ),
        ("home/.config/go/env", "GOPROXY=https://SECRET-of-go-token@go.example,direct\n"),
        (
            "home/.cargo/config.toml",
            "[registries.own]\nindex = 'sparse+https://cargo.example/'\n[build]\ntarget-dir = 'NEVER'",
        ),
        (
            "home/.cargo/credentials.toml",
            "[registry]\ntoken = 'NEVER-to-publish'\n[registries.own]\ntoken = 'SECRET-of-cargo'",
        ),
        ("home/.m2/settings.xml", maven),
        (
            "home/.netrc",
            "machine one.example login ci password SECRET-of-netrc\nmachine git.example login me password NEVER-for-git",
        ),
    ];
    let variables = [
        ("FOR_NPM", "SECRET-of-npm"),
        ("FOR_MAVEN", "SECRET-of-maven"),
        ("UV_INDEX_URL", "https://ci:SECRET-of-uv-index@uv.example"),
        ("PIP_PASSWORD", "NEVER"),
    ];
    let settings = read(&files, &variables);
    let (public, full) = (text(&settings.public), text(&settings.with_credentials));
    for mirror in ["pip", "one", "two", "npm", "go", "cargo", "maven", "uv"] {
        assert!(public.contains(&format!("https://{mirror}.example")), "{mirror}: {public}");
        assert!(settings.hosts.iter().any(|host| host.to_string().starts_with(mirror)));
    }
    for secret in ["pip", "npm", "go-token", "cargo", "maven", "netrc", "uv-index"] {
        let secret = format!("SECRET-of-{secret}");
        assert!(full.contains(&secret) && settings.credentials.contains(&secret), "{secret}");
    }
    assert!(!public.contains("SECRET") && !public.contains("NEVER"), "{public}");
    assert!(!full.contains("NEVER") && full.contains("?a&amp;b"), "{full}");
    assert_eq!(settings.proxy.as_deref(), Some("http://proxy.example:3128"));
    assert!(settings.hidden.iter().any(|file| file.ends_with("etc/pip.conf")));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "[global]\nindex-url = https://pip.example/simple\n";
    let expected = text(&read(&[("etc/pip.conf", clean)], &[]).public);
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        format!("; A comment\n\n{}", clean.replace(" = ", ": ").trim_end()),
    ] {
        assert_eq!(text(&read(&[("etc/pip.conf", &saved)], &[]).public), expected, "{saved:?}");
    }
}

#[test]
fn the_name_of_a_variable_that_is_not_set_is_no_credential() {
    let file = "registry=https://npm.example/\n//npm.example/:_authToken=${NPM_TOKEN}";
    assert_eq!(read(&[("home/.npmrc", file)], &[]).credentials, [""; 0]);
}

#[test]
fn a_file_that_cannot_be_understood_is_hidden_whole() {
    let settings = read(&[("home/.m2/settings.xml", "<settings><password>x")], &[]);
    assert_eq!((settings.public.files.len(), settings.hidden.len()), (0, 1));
}

#[test]
fn a_password_in_the_wrong_element_of_mavens_settings_is_withheld() {
    for section in [
        "<servers><password>SECRET</password></servers>",
        "<servers><sever><id>a</id><password>SECRET</password></sever></servers>",
        "<mirrors><mirror><id>a</id><password>SECRET</password></mirror></mirrors>",
    ] {
        let file = format!("<settings>{section}</settings>");
        let settings = read(&[("home/.m2/settings.xml", &file)], &[]);
        assert!(!text(&settings.public).contains("SECRET") && settings.hidden.len() == 1, "{file}");
    }
}

/// Each package manager's file, with `URL` for the address of a mirror.
const FILES: [(&str, &str); 6] = [
    ("etc/pip.conf", "[global]\nindex-url = URL\nextra-index-url =\n  https://a.example\n  URL\n"),
    (
        "home/.npmrc",
        "registry=\"URL\"\n@a:registry=URL\n//mirror.example/:_authToken=SECRET-of-npm\n",
    ),
    ("home/.config/go/env", "GOPROXY=https://a.example|URL,direct\n"),
    (
        "home/.cargo/config.toml",
        "[registries.a]\nindex = \"sparse+URL\"\ntoken = \"SECRET-of-cargo\"\n",
    ),
    (
        "home/.m2/settings.xml",
        "<settings><mirrors><mirror><id>a</id><url>URL</url></mirror></mirrors>\n\
         <servers><server><id>a</id><password>SECRET-of-maven</password></server></servers></settings>",
    ),
    ("home/.netrc", "machine mirror.example login ci password SECRET-of-netrc\n"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The password has any of the characters that RFC 3986 allows there, but `&`, which XML does not.
    #[test]
    fn a_login_in_a_url_reaches_only_a_trusted_setup(
        (name, template) in prop::sample::select(&FILES[..5]),
        scheme in "https?|HTTPS|Https",
        password in "[a-z0-9._~!$'()*+,;=:@-]{0,4}(%2F)?SECRET[a-z0-9._~!$'()*+,;=:@-]{0,4}",
    ) {
        let url = format!("{scheme}://ci:{password}@mirror.example/simple");
        let settings = read(&[(name, &template.replace("URL", &url))], &[("UV_INDEX_URL", &url)]);
        let public = text(&settings.public);
        prop_assert!(public.contains("://mirror.example/simple") && !public.contains("SECRET"), "{public}");
        prop_assert_eq!(&settings.with_credentials.variables["UV_INDEX_URL"], &url);
        prop_assert!(settings.credentials.contains(&format!("ci:{password}@")), "it would not be masked");
        prop_assert!(settings.hidden.iter().any(|file| file.ends_with(name)));
    }

    #[test]
    fn a_damaged_file_gives_settings_of_a_like_size_and_no_login(
        (name, template) in prop::sample::select(&FILES[..]),
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, "[ -~\t\r\0é\u{feff}]{0,2}"), 1..4),
    ) {
        let template = template.replace("URL", "https://mirror.example/");
        let mut lines = Vec::from_iter(template.lines().map(|line| Vec::from_iter(line.chars())));
        for (place, removed, added) in edits {
            let line = place.get_mut(&mut lines);
            let start = place.index(1 << 16) % (line.len() + 1);
            line.splice(start..line.len().min(start + removed), added.chars());
        }
        let file = String::from_iter(lines.iter().flat_map(|line| line.iter().chain(&['\n'])));
        let settings = read(&[(name, &file)], &[]);
        prop_assert!(!text(&settings.public).contains("SECRET"), "{file}");
        let written = settings.with_credentials.files.iter().map(|(_, content)| content.len());
        prop_assert!(written.sum::<usize>() <= 2 * file.len() + 64);
    }
}

#[test]
fn a_password_with_a_slash_is_withheld_and_a_scope_after_a_port_is_no_login() {
    let variables = [
        ("UV_INDEX_URL", "https://ci:SECRET/of-uv@uv.example/simple"),
        ("YARN_REGISTRY", "https://npm.example:8443/@scope"),
    ];
    let public = text(&read(&[], &variables).public);
    assert!(public.contains("https://uv.example/simple") && !public.contains("SECRET"), "{public}");
    assert!(public.contains("https://npm.example:8443/@scope"), "{public}");
}
