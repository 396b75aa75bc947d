#pragma once

// Small makers for the widgets that resources/theme.qss styles. None of them reads text as markup.

#include <QBoxLayout>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>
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
/// Shows the text in the role, or hides the label if there is none.
void showText(QLabel* label, const QString& text, const char* role = nullptr);

/// `kind` is "primary", "link", "chip", "nav" or empty.
QPushButton* makeButton(const QString& text, const char* kind = "", std::function<void()> onClick = {});
QLineEdit* makeField(const QString& name, const QString& placeholder = {}, const char* role = "");

/// `onChosen` hears only of the user's choices.
QComboBox* makeCombo(const QString& name, std::function<void(const std::string&)> onChosen);
/// Leaves the box alone if it already shows this, so that an open list stays open.
void showOptions(QComboBox* combo, const std::vector<Option>& options, const std::string& current);

/// Widgets in a line without margins. A null stands for stretching space.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing = 8);
/// A widget or a layout, with its share of any spare room.
struct LayoutPart {
    LayoutPart(QWidget* item, int share = 0) : widget(item), stretch(share) {}
    LayoutPart(QLayout* item, int share = 0) : layout(item), stretch(share) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch;
};
/// Parts one under another, without margins.
QVBoxLayout* makeColumn(std::initializer_list<LayoutPart> parts, int spacing = 14);
/// Cards in a line, whose widths follow their shares and not their contents.
QHBoxLayout* sharedRow(std::initializer_list<QWidget*> widgets, std::initializer_list<int> shares);
/// A widget around a layout, to show and hide it as one.
QWidget* wrapLayout(QLayout* layout);

/// Text as a tool tip that shows it literally.
QString plainTip(const QString& text);
bool confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb);

}  // namespace lexiscope
