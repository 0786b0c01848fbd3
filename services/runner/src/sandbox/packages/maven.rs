//! Maven's settings: its mirrors, and the repositories of its profiles.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

use super::Reader;

const SECTIONS: [&str; 5] = ["mirrors", "profiles", "activeProfiles", "pluginGroups", "servers"];
/// The elements of a server that hold a password, or a header with a token.
const SECRET_ELEMENTS: [&str; 3] = ["password", "passphrase", "value"];

impl Reader<'_> {
    pub(super) fn maven(&mut self) {
        let of_user = self.machine.home.join(".m2/settings.xml");
        let global = self.machine.installation_of("mvn").map(|home| home.join("conf/settings.xml"));
        let mut sections = BTreeMap::<&str, String>::new();
        // The first mirror that matches is used, so the user's own come first.
        for file in [of_user].into_iter().chain(global) {
            self.file(&file, |this, text| {
                let document = Document::parse(text).map_err(|error| error.to_string())?;
                let settings = document.root_element();
                items(settings, "proxies").for_each(|proxy| this.maven_proxy(proxy));
                for section in SECTIONS {
                    let copied = items(settings, section).filter_map(|item| this.maven_item(item));
                    sections.entry(section).or_default().extend(copied);
                }
                Ok(())
            });
        }
        sections.retain(|_, items| !items.is_empty());
        if sections.contains_key("servers") {
            // It holds the key of any password that is encrypted.
            self.file(&self.machine.home.join(".m2/settings-security.xml"), |this, text| {
                this.add_file(".m2/settings-security.xml", text.to_owned());
                Ok(())
            });
        }
        if !sections.is_empty() {
            let sections =
                sections.iter().map(|(name, items)| format!("<{name}>{items}</{name}>\n"));
            self.add_file(
                ".m2/settings.xml",
                format!("<settings>\n{}</settings>\n", String::from_iter(sections)),
            );
        }
    }

    fn maven_item(&mut self, item: Node) -> Option<String> {
        if is_among_servers(item) {
            self.withheld += 1;
            let reads_from = |other: Node| {
                ["mirror", "repository", "pluginRepository"].contains(&other.tag_name().name())
                    && field(other, "id") == field(item, "id")
            };
            if !self.keeps_credentials || !item.document().descendants().any(reads_from) {
                return None;
            }
        }
        Some(self.maven_element(item))
    }

    /// Copies an element without its comments, and without a profile's properties, where passwords
    /// are often kept.
    fn maven_element(&mut self, element: Node) -> String {
        let (name, text) = (element.tag_name().name(), element.text().unwrap_or_default().trim());
        let text = match name {
            "properties" => {
                self.withheld += 1;
                return String::new();
            }
            "url" => self.setting(text),
            _ if SECRET_ELEMENTS.contains(&name) && is_among_servers(element) => {
                self.credential(text.trim_start_matches("Bearer "));
                self.expand(text)
            }
            // Maven overlooks a password that is put in a mirror, so people leave such a mistake in.
            "password" | "passphrase" => {
                self.withheld += 1;
                return String::new();
            }
            "username" => self.expand(text),
            _ => text.to_owned(),
        };
        let inner = String::from_iter(
            element.children().filter(Node::is_element).map(|node| self.maven_element(node)),
        );
        format!("<{name}>{}{inner}</{name}>", text.replace('&', "&amp;").replace('<', "&lt;"))
    }

    fn maven_proxy(&mut self, proxy: Node) {
        self.withheld += 1;
        let Some(host) = field(proxy, "host").filter(|_| field(proxy, "active") != Some("false"))
        else {
            return;
        };
        let encoded = |name| {
            let text = self.expand(field(proxy, name)?);
            Some(
                percent_encoding::utf8_percent_encode(&text, percent_encoding::NON_ALPHANUMERIC)
                    .to_string(),
            )
        };
        let login = encoded("username")
            .zip(encoded("password"))
            .map(|(user, password)| format!("{user}:{password}@"));
        self.proxy(&format!(
            "http://{}{host}:{}",
            login.unwrap_or_default(),
            field(proxy, "port").unwrap_or("8080")
        ));
    }
}

fn items<'a, 'text>(
    settings: Node<'a, 'text>,
    section: &'a str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    let sections = settings.children().filter(move |node| node.has_tag_name(section));
    sections.flat_map(|node| node.children()).filter(Node::is_element)
}

/// The section decides, so that a misspelt or missing `server` tag lets no login through.
fn is_among_servers(element: Node) -> bool {
    element.ancestors().any(|node| node.has_tag_name("servers") || node.has_tag_name("server"))
}

fn field<'a>(element: Node<'a, '_>, name: &str) -> Option<&'a str> {
    element.children().find(|node| node.has_tag_name(name))?.text().map(str::trim)
}
