#include "views/widgets/settings_form.h"

#include "core/base/strings.h"
#include "views/widgets/form_words.h"

namespace lexiscope {

SettingsForm::SettingsForm(OnEdit onEdit) : onEdit_(std::move(onEdit)) {
    setObjectName("plain");
    rows_->setRowWrapPolicy(QFormLayout::WrapLongRows);
    rows_->setHorizontalSpacing(12);
    rows_->setVerticalSpacing(6);
    rows_->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    QVBoxLayout* column = makeColumn({rows_}, -1, {0, 0, 4, 0});
    setLayout(column);
    column->addWidget(more_, 0, Qt::AlignLeft);
    column->addStretch();
    more_->setCheckable(true);
    connect(more_, &QPushButton::toggled, this, &SettingsForm::applyFolding);
}

void SettingsForm::addFixedRow(const QString& label, QWidget* field) {
    rows_->insertRow(fixedRows_++, makeLabel(label, "field"), field);
}

void SettingsForm::relabel(QWidget* field, const QString& label) {
    static_cast<QLabel*>(rows_->labelForField(field))->setText(label);
    rows_->setRowVisible(field, !label.isEmpty());
}

void SettingsForm::setDeclaration(const Declaration& declaration) {
    if (std::exchange(declaration_, &declaration) == &declaration) return;
    nameSettings(declaration);
    for (QWidget* field : std::exchange(fields_, {})) rows_->removeRow(field);
    QWidget* previous = fixedRows_ > 0 ? rows_->itemAt(fixedRows_ - 1, QFormLayout::FieldRole)->widget() : this;
    for (const Setting& setting : declaration) {
        const auto report = [this, &setting](const std::string& text) { onEdit_(setting.name, text); };
        if (setting.initial.is_boolean() || !setting.choices.empty()) {
            fields_.push_back(makeCombo(qString(setting.label), report));
        } else {
            QLineEdit* field = makeField(qString(setting.label));
            connect(field, &QLineEdit::textEdited, this, [report](const QString& text) { report(text.toStdString()); });
            fields_.push_back(field);
        }
        QLabel* label = makeLabel(qString(setting.label), "field");
        const QString help = inFormWords(qString(fmt::format("{} It may be {}.", setting.help, setting.allowed())));
        label->setToolTip(plainTip(help));
        fields_.back()->setToolTip(plainTip(help));
        fields_.back()->setAccessibleDescription(help);
        rows_->addRow(label, fields_.back());
        setTabOrder(std::exchange(previous, fields_.back()), fields_.back());
    }
    applyFolding();
}

void SettingsForm::applyFolding() {
    more_->setVisible(std::ranges::any_of(*declaration_, &Setting::advanced));
    more_->setText(more_->isChecked() ? "Fewer settings" : "More settings");
    for (size_t i = 0; i < fields_.size(); ++i)
        rows_->setRowVisible(fields_[i], more_->isChecked() || !(*declaration_)[i].advanced);
}

void SettingsForm::setValues(const Json& values) {
    for (size_t i = 0; i < fields_.size(); ++i) {
        const Setting& setting = (*declaration_)[i];
        const std::string text = settingText(values.value(setting.name, setting.initial));
        if (auto* combo = qobject_cast<QComboBox*>(fields_[i])) {
            std::vector<Option> options;
            if (setting.initial.is_boolean()) options = {{"true", "yes"}, {"false", "no"}};
            for (const std::string& choice : setting.choices) options.push_back({choice, qString(choice)});
            showOptions(combo, options, text);
        } else if (!fields_[i]->hasFocus()) {
            static_cast<QLineEdit*>(fields_[i])->setText(qString(text));
        }
    }
}

}  // namespace lexiscope
