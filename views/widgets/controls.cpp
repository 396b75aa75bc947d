#include "views/widgets/controls.h"

#include <QMessageBox>
#include <QSizePolicy>
#include <QStyle>
#include <QStyledItemDelegate>

#include "core/base/strings.h"

namespace lexiscope {

QLabel* makeLabel(const QString& text, const char* role, Wrap wrap) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    label->setWordWrap(wrap == Wrap::Yes);
    if (wrap == Wrap::Yes) label->setMinimumWidth(1);  // one long word must not widen the window
    return label;
}

void showText(QLabel* label, const QString& text, const char* role) {
    label->setText(text);
    label->setHidden(text.isEmpty());
    if (role == nullptr || label->property("role") == role) return;
    label->setProperty("role", role);
    label->style()->polish(label);
}

QPushButton* makeButton(const QString& text, const char* kind, std::function<void()> onClick) {
    auto* button = new QPushButton(QString(text).replace('&', "&&"));
    button->setProperty("kind", kind);
    button->setAccessibleName(text);
    button->setCursor(Qt::PointingHandCursor);
    button->setFocusPolicy(Qt::TabFocus);
    if (onClick) QObject::connect(button, &QPushButton::clicked, button, std::move(onClick));
    return button;
}

QLineEdit* makeField(const QString& name, const QString& placeholder, const char* role) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setProperty("role", role);
    return field;
}

QComboBox* makeCombo(const QString& name, std::function<void(const std::string&)> onChosen) {
    auto* combo = new QComboBox;
    combo->setAccessibleName(name);
    combo->setItemDelegate(new QStyledItemDelegate(combo));
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(8);
    combo->setMaxVisibleItems(30);  // every model, without scrolling
    QObject::connect(combo, &QComboBox::activated, combo, [combo, onChosen = std::move(onChosen)] {
        onChosen(combo->currentData().toString().toStdString());
    });
    return combo;
}

void showOptions(QComboBox* combo, const std::vector<Option>& options, const std::string& current) {
    std::vector<Option> shown;
    shown.reserve(combo->count());
    for (int i = 0; i < combo->count(); ++i)
        shown.push_back({combo->itemData(i).toString().toStdString(), combo->itemText(i)});
    if (shown != options) {
        combo->clear();
        for (const Option& option : options) combo->addItem(option.label, qString(option.value));
    }
    combo->setCurrentIndex(std::max(0, combo->findData(qString(current))));
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins({});
    row->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget != nullptr) {
            row->addWidget(widget);
        } else {
            row->addStretch();
        }
    }
    return row;
}

QVBoxLayout* makeColumn(std::initializer_list<LayoutPart> parts, int spacing) {
    auto* column = new QVBoxLayout;
    column->setContentsMargins({});
    column->setSpacing(spacing);
    for (const auto& [widget, layout, stretch] : parts)
        widget != nullptr ? column->addWidget(widget, stretch) : column->addLayout(layout, stretch);
    return column;
}

QHBoxLayout* sharedRow(std::initializer_list<QWidget*> widgets, std::initializer_list<int> shares) {
    QHBoxLayout* row = makeRow(widgets, 14);
    for (int index = 0; const int share : shares) {
        row->itemAt(index)->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->setStretch(index++, share);
    }
    return row;
}

QWidget* wrapLayout(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setObjectName("plain");
    layout->setContentsMargins({});
    widget->setLayout(layout);
    return widget;
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped() + "</qt>";
}

bool confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb) {
    QMessageBox box(QMessageBox::NoIcon, "Lexiscope", {}, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(question + "\n\n" + detail);
    const QPushButton* yes = box.addButton(verb, QMessageBox::DestructiveRole);
    box.setDefaultButton(QMessageBox::Cancel);
    box.exec();
    return box.clickedButton() == yes;
}

}  // namespace lexiscope
