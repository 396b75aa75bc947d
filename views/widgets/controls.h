#pragma once

// Factories for the widgets that resources/theme.qss styles. None of them interprets text as markup.

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <functional>
#include <string>
#include <vector>

namespace lexiscope {

/// A value, and its name on screen.
struct Option {
    std::string value;
    QString label;
    bool operator==(const Option&) const = default;
};

enum class Wrap { No, Yes };

/// `role` is one of the theme's, such as "caption" or "error".
QLabel* makeLabel(const QString& text, const char* role = "", Wrap wrap = Wrap::No);
/// Sets the label's text, and its role if one is given. An empty text hides the label. A warning or an error is put in
/// the words of the form, by inFormWords().
void showText(QLabel* label, const QString& text, const char* role = nullptr);

/// `kind` is "primary", "link", "chip", "nav" or empty.
QPushButton* makeButton(const QString& text, const char* kind = "", std::function<void()> onClick = {});
/// Makes a button that shows only an icon of resources/icons, and has `name` as its tool tip.
QPushButton* makeIconButton(const QString& icon, const QString& name, std::function<void()> onClick);

/// Makes a button that asks for an existing file, and passes its path to `onChosen` unless the user cancels.
QPushButton* makeFileButton(const QString& text, const char* kind, const QString& prompt,
                            std::function<void(const std::string&)> onChosen);
QLineEdit* makeField(const QString& name, const QString& placeholder = {}, const char* role = "");

/// Makes a horizontal slider over [least, most]. `onMoved` is also called by setValue(), unless signals are blocked.
QSlider* makeSlider(const QString& name, int least, int most, std::function<void(int)> onMoved);
/// `onChosen` is called for the user's choices only, not for showOptions().
QComboBox* makeCombo(const QString& name, std::function<void(const std::string&)> onChosen);
/// Sets a box's options and selects `current`. Unchanged options are not rebuilt, so that an open list stays open.
void showOptions(QComboBox* combo, const std::vector<Option>& options, const std::string& current);

/// A widget or a layout, with its stretch factor. A null pointer stands for stretchable space.
struct LayoutPart {
    LayoutPart(std::nullptr_t) {}
    LayoutPart(QWidget* item, int share = 0) : widget(item), stretch(share) {}
    LayoutPart(QLayout* item, int share = 0) : layout(item), stretch(share) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};

QHBoxLayout* makeRow(std::initializer_list<LayoutPart> parts, int spacing = 8);
/// Makes a row of controls that wraps where it is too narrow.
QHBoxLayout* makeFlow(std::initializer_list<LayoutPart> parts, int spacing = 8);
/// A `spacing` of -1 takes that of the parent layout or the style.
QVBoxLayout* makeColumn(std::initializer_list<LayoutPart> parts, int spacing = 14, QMargins margins = {});

/// Fills a dialog with `parts`, above a row of `beside`, Cancel and a default button named `verb` that accepts.
/// It returns that button.
QPushButton* layOutDialog(QDialog& dialog, std::initializer_list<LayoutPart> parts, const QString& verb,
                          std::initializer_list<LayoutPart> beside = {nullptr}, int spacing = -1);
/// Lays cards out in a row, with widths proportional to `shares` whatever their contents.
QHBoxLayout* sharedRow(std::initializer_list<QWidget*> widgets, std::initializer_list<int> shares);
/// Wraps a layout in a widget, so that it can be shown and hidden as one. The layout's margins become zero.
QWidget* wrapLayout(QLayout* layout);

/// Returns what a label, a button or a combo box says. It is empty for any other widget.
QString readableText(const QWidget& widget);

/// Escapes text so that a tool tip shows it literally.
QString plainTip(const QString& text);
bool confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb);

}  // namespace lexiscope
