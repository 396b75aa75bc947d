#include "views/widgets/controls.h"

#include <QAbstractItemView>
#include <QFileDialog>
#include <QMessageBox>
#include <QPaintEvent>
#include <QSizePolicy>
#include <QStyle>
#include <QStyleOptionComboBox>
#include <QStylePainter>
#include <QStyledItemDelegate>

#include "core/base/strings.h"
#include "views/theme/theme.h"
#include "views/widgets/flow_layout.h"
#include "views/widgets/form_words.h"

namespace lexiscope {

namespace {

template <typename Box>
Box* makeBox(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins) {
    auto* box = new Box;
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    for (const auto& [widget, layout, stretch] : parts) {
        if (widget != nullptr) {
            box->addWidget(widget, stretch);
        } else {
            layout != nullptr ? box->addLayout(layout, stretch) : box->addStretch();
        }
    }
    return box;
}

class IconButton : public QPushButton {
public:
    explicit IconButton(QString icon) : icon_(std::move(icon)) { restyle(); }

protected:
    void changeEvent(QEvent* event) override {
        if (event->type() == QEvent::StyleChange) restyle();
        QPushButton::changeEvent(event);
    }

private:
    void restyle() {
        setIcon(themedIcon(icon_));
        setIconSize(QSize(1, 1) * theme().dp(16));
    }

    QString icon_;
};

/// Ends a choice that is too long with an ellipsis, where QComboBox would cut through a letter.
class ElidingCombo : public QComboBox {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        const int room =
            style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this).width();
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, room);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }

    void showPopup() override {
        view()->setMinimumWidth(std::min(window()->width(), view()->sizeHintForColumn(0) + theme().dp(16)));
        QComboBox::showPopup();
    }
};

}  // namespace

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
    const QString kind = role != nullptr ? role : label->property("role").toString();
    label->setText(kind == "warning" || kind == "error" ? inFormWords(text) : text);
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

QPushButton* makeIconButton(const QString& icon, const QString& name, std::function<void()> onClick) {
    auto* button = new IconButton(icon);
    button->setProperty("kind", "icon");
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setCursor(Qt::PointingHandCursor);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, std::move(onClick));
    return button;
}

QPushButton* makeFileButton(const QString& text, const char* kind, const QString& prompt,
                            std::function<void(const std::string&)> onChosen) {
    QPushButton* button = makeButton(text, kind);
    QObject::connect(button, &QPushButton::clicked, button, [button, prompt, onChosen = std::move(onChosen)] {
        if (const QString path = QFileDialog::getOpenFileName(button, prompt); !path.isEmpty())
            onChosen(path.toStdString());
    });
    return button;
}

QLineEdit* makeField(const QString& name, const QString& placeholder, const char* role) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setProperty("role", role);
    return field;
}

QSlider* makeSlider(const QString& name, int least, int most, std::function<void(int)> onMoved) {
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setAccessibleName(name);
    slider->setRange(least, most);
    QObject::connect(slider, &QSlider::valueChanged, slider, std::move(onMoved));
    return slider;
}

QComboBox* makeCombo(const QString& name, std::function<void(const std::string&)> onChosen) {
    auto* combo = new ElidingCombo;
    combo->setAccessibleName(name);
    combo->setItemDelegate(new QStyledItemDelegate(combo));
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    combo->setMinimumContentsLength(8);
    combo->setMaxVisibleItems(14);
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

QHBoxLayout* makeRow(std::initializer_list<LayoutPart> parts, int spacing) {
    return makeBox<QHBoxLayout>(parts, spacing, {});
}

QHBoxLayout* makeFlow(std::initializer_list<LayoutPart> parts, int spacing) {
    return makeBox<FlowLayout>(parts, spacing, {});
}

QVBoxLayout* makeColumn(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins) {
    return makeBox<QVBoxLayout>(parts, spacing, margins);
}

QPushButton* layOutDialog(QDialog& dialog, std::initializer_list<LayoutPart> parts, const QString& verb,
                          std::initializer_list<LayoutPart> beside, int spacing) {
    QPushButton* accept = makeButton(verb, "primary", [&dialog] { dialog.accept(); });
    QHBoxLayout* buttons = makeRow(beside);
    buttons->addWidget(makeButton("Cancel", "", [&dialog] { dialog.reject(); }));
    buttons->addWidget(accept);
    QVBoxLayout* column = makeColumn(parts, spacing);
    column->unsetContentsMargins();
    column->addLayout(buttons);
    dialog.setLayout(column);
    accept->setDefault(true);
    return accept;
}

QHBoxLayout* sharedRow(std::initializer_list<QWidget*> widgets, std::initializer_list<int> shares) {
    QHBoxLayout* row = makeRow({}, 14);
    for (const int* share = shares.begin(); QWidget * widget : widgets) {
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row->addWidget(widget, *share++);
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

QString readableText(const QWidget& widget) {
    if (const auto* combo = qobject_cast<const QComboBox*>(&widget)) return combo->currentText();
    return widget.inherits("QLabel") || widget.inherits("QAbstractButton") ? widget.property("text").toString()
                                                                           : QString();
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
