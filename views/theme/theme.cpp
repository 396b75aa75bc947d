#include "views/theme/theme.h"

#include <QApplication>
#include <QDir>
#include <QFile>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>
#include <QRegularExpression>
#include <QSvgRenderer>

#include <QFontMetricsF>
#include <QWidget>
#include <array>
#include <cmath>

#include "core/base/strings.h"
#include "core/store/runs.h"

namespace lexiscope {
namespace {

Theme makeTheme(bool dark, double scale) {
    if (dark) {
        return {dark,     scale,    0x14161c, 0x1d2029, 0x30343f, 0xe8eaf0, 0x9ba2b3, 0x596072,
                0x93a0ff, 0x11142a, 0x2a2f4d, 0xe7b35a, 0xff8f87, 0xffa352, 0x5fd3a6};
    }
    return {dark,     scale,    0xf6f7f9, 0xffffff, 0xe2e5eb, 0x1c2030, 0x656d7e, 0xb9bfcb,
            0x4353d9, 0xffffff, 0xebedfc, 0x8f5a00, 0xc0322a, 0xd55e00, 0x00744f};
}

Theme& currentTheme() {
    static Theme current = makeTheme(false, 1);
    return current;
}

QString styleSheetFor(const Theme& look) {
    const QHash<QString, QColor> colours{
        {"window", look.window}, {"surface", look.surface}, {"border", look.border}, {"text", look.text},
        {"muted", look.muted},   {"faint", look.faint},     {"accent", look.accent}, {"onAccent", look.onAccent},
        {"soft", look.soft},     {"warning", look.warning}, {"danger", look.danger}, {"good", look.good}};
    return replaceMatches(resource(":/theme.qss"), QRegularExpression(R"(@(\w+)|(font-size: )?(\d+)dp)"),
                          [&](const auto& match) {
                              if (match.hasCaptured(1)) return colours.value(match.captured(1)).name();
                              const int length = match.captured(3).toInt();
                              return QString("%1%2px")
                                  .arg(match.captured(2))
                                  .arg(match.hasCaptured(2) ? look.textSize(length) : look.dp(length));
                          });
}

}  // namespace

QColor Theme::runColour(int index) const {
    // The first seven are Okabe and Ito's colour-blind-safe palette. Their yellow is too pale on white and their black
    // too dark on black, so each theme uses one of the two. The other seven are for comparisons of many runs.
    const std::array<QRgb, paletteSize> palette{dark ? 0x2b93d1U : 0x0072b2U,
                                                0xe69f00,
                                                0x009e73,
                                                0xcc79a7,
                                                0xd55e00,
                                                dark ? 0xa5dcf7U : 0x56b4e9U,
                                                dark ? 0xf0e442U : 0x333333U,
                                                dark ? 0xa374ffU : 0x7433d6U,
                                                0x8fa600,
                                                dark ? 0xff3b6bU : 0xe3174fU,
                                                dark ? 0xa87a4fU : 0x7d4e24U,
                                                0x00c4c4,
                                                dark ? 0xff5ce8U : 0xe030d8U,
                                                dark ? 0xb4b4b4U : 0x8f8f8fU};
    if (index >= 0 && index < paletteSize) return palette.at(index);
    // Beyond the palette, hues are a golden angle apart.
    return QColor::fromHsvF(static_cast<float>(std::fmod(0.381966 * std::abs(index), 1)), 0.6F, dark ? 0.9F : 0.5F);
}

QColor Theme::tint(const QColor& colour, double strength) const {
    const double share = dark ? 1.7 * strength : strength;
    const auto mix = [share](int over, int under) { return qRound(share * over + (1 - share) * under); };
    return {mix(colour.red(), surface.red()), mix(colour.green(), surface.green()), mix(colour.blue(), surface.blue())};
}

QColor Theme::heat(double value) const {
    const QColor zero = dark ? 0x242936 : 0xf2f6fa;
    const QColor end = value < 0 ? QColor(dark ? 0xffb070 : 0xb04400) : QColor(dark ? 0x8fd4ff : 0x005a96);
    // sRGB is already close to even in lightness.
    const auto mix = [share = std::min(1.0, std::abs(value))](int to, int from) {
        return qRound(from + share * (to - from));
    };
    return {mix(end.red(), zero.red()), mix(end.green(), zero.green()), mix(end.blue(), zero.blue())};
}

QColor Theme::layerColour(size_t layer, size_t layers) const {
    if (layer == 0) return dark ? 0x7d8598 : 0xa6adbb;
    return heat(layers < 3 ? 0.8 : 0.42 + 0.58 * static_cast<double>(layer - 1) / static_cast<double>(layers - 2));
}

QFont Theme::font(int size, QFont::Weight weight) const {
    QFont result = QApplication::font();
    result.setPixelSize(textSize(size));
    result.setWeight(weight);
    return result;
}

double Theme::textWidth(const QString& line, int size, QFont::Weight weight) const {
    return QFontMetricsF(font(size, weight)).horizontalAdvance(line);
}

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

const Theme& theme() {
    return currentTheme();
}

void applyTheme(bool dark, double scale) {
    const bool first = qApp->styleSheet().isEmpty();
    if (std::exchange(currentTheme(), makeTheme(dark, scale)).dark == dark && !first) return;
    const Theme look = makeTheme(dark, 1);
    // Clear the style sheet first: replacing it directly restyles each widget once for each of its ancestors.
    qApp->setStyleSheet({});
    if (first) {
        QApplication::setStyle("Fusion");
        // The packages for systems that lack the typeface bring it along.
        for (const QFileInfo& file : QDir(dataFolder() / "fonts").entryInfoList(QDir::Files))
            QFontDatabase::addApplicationFont(file.filePath());
        QFont font(QStringList{"Inter", QApplication::font().family()});
        font.setHintingPreference(QFont::PreferVerticalHinting);
        QApplication::setFont(font);
    }
    QPalette palette(look.surface, look.window);
    palette.setColor(QPalette::Base, look.surface);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(role, look.text);
    palette.setColor(QPalette::PlaceholderText, look.muted);
    palette.setColor(QPalette::Highlight, look.accent);
    palette.setColor(QPalette::HighlightedText, look.onAccent);
    QApplication::setPalette(palette);
    qApp->setStyleSheet(styleSheetFor(look));
}

void applyScale(QWidget& widget) {
    const QString sheet = theme().presenting() ? styleSheetFor(theme()) : QString();
    if (widget.styleSheet() != sheet) widget.setStyleSheet(sheet);
}

QIcon themedIcon(const QString& name) {
    // Every card asks for the same few icons.
    static std::map<std::pair<QString, bool>, QIcon> icons;
    QIcon& icon = icons[{name, theme().dark}];
    if (!icon.isNull()) return icon;
    if (icons.size() == 1) qAddPostRoutine([] { icons.clear(); });
    for (const QIcon::State state : {QIcon::Off, QIcon::On}) {
        const QColor colour = state == QIcon::On ? theme().accent : theme().muted;
        QPixmap pixmap(72, 72);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        QSvgRenderer(resource(":/icons/" + name + ".svg").replace("currentColor", colour.name().toLatin1()))
            .render(&painter);
        painter.end();
        icon.addPixmap(pixmap, QIcon::Normal, state);
    }
    return icon;
}

}  // namespace lexiscope
