import { type CSSVariablesResolver, createTheme } from "@mantine/core";

const BOOK = '"Literata Variable", Georgia, serif';

export const theme = createTheme({
  primaryColor: "ember",
  primaryShade: { light: 8, dark: 4 },
  defaultRadius: "md",
  respectReducedMotion: true,
  headings: {
    fontFamily: BOOK,
    fontWeight: "600",
    sizes: { h1: { fontSize: "2rem" }, h2: { fontSize: "1.3rem" }, h3: { fontSize: "1.05rem" } },
  },
  colors: {
    ember: [
      "#fdf4e7",
      "#f8e4c7",
      "#f2d0a0",
      "#ebbb7b",
      "#e3a75a",
      "#d48f3a",
      "#c2762b",
      "#a85c1c",
      "#8f4814",
      "#73380f",
    ],
    gray: [
      "#f6f0e4",
      "#eee6d6",
      "#e6dcc8",
      "#dacdb5",
      "#c4b59a",
      "#756853",
      "#665a47",
      "#51473a",
      "#3b342b",
      "#26211b",
    ],
    dark: [
      "#ece4d6",
      "#cfc5b4",
      "#b0a592",
      "#9b9180",
      "#453e37",
      "#35302b",
      "#292521",
      "#1c1917",
      "#161412",
      "#100e0d",
    ],
  },
  components: {
    Anchor: { defaultProps: { underline: "always" } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Drawer: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Dismiss" } } },
    Textarea: { defaultProps: { autosize: true, minRows: 2, maxRows: 16 } },
  },
});

export const variables: CSSVariablesResolver = () => ({
  variables: { "--book": BOOK },
  light: {
    "--mantine-color-body": "#fbf7ee",
    "--mantine-color-text": "#2a241c",
    "--mantine-color-error": "#a8281f",
    "--raised": "#fffefb",
    "--sunken": "#f3ecdd",
    "--line": "#e0d5be",
    "--accent": "#8f4814",
    "--on-accent": "#ffffff",
    "--good": "#2b6a37",
    "--bad": "#a8281f",
    "--sealed": "#68409c",
  },
  dark: {
    "--mantine-color-error": "#f29589",
    "--raised": "#25211e",
    "--sunken": "#171412",
    "--line": "#3a342e",
    "--accent": "#e3a75a",
    "--on-accent": "#1c1917",
    "--good": "#8fcf94",
    "--bad": "#f29589",
    "--sealed": "#c5a8ee",
  },
});
