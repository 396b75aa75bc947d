#include "views/pages/lessons/step_dialog.h"

#include <QDialog>
#include <QFormLayout>
#include <QPlainTextEdit>

#include "core/base/strings.h"
#include "views/widgets/controls.h"

namespace lexiscope {

std::optional<Json> askForStepNotes(QWidget* parent, Json step) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Step");
    dialog.resize(620, 440);
    auto* form = new QFormLayout(&dialog);
    const auto textAt = [&](const char* key) { return qString(step.value(key, "")); };
    const auto addBox = [&](const char* key, const QString& label, const QString& hint) {
        auto* box = new QPlainTextEdit(textAt(key));
        box->setAccessibleName(label);
        box->setPlaceholderText(hint);
        box->setTabChangesFocus(true);
        QObject::connect(box, &QPlainTextEdit::textChanged, &dialog,
                         [&step, key, box] { step[key] = box->toPlainText().toStdString(); });
        form->addRow(label, box);
        return box;
    };
    QLineEdit* title = makeField("Title");
    title->setText(textAt("title"));
    form->addRow("Title", title);
    addBox("text", "Notes", "About sixty words fit beside the view");
    addBox("equation", "Equation", "Plain text, such as P(w | h). The equations of the built-in lessons are typeset.")
        ->setMaximumHeight(64);
    addBox("try", "Question", "Something for the class to try")->setMaximumHeight(64);
    QPushButton* save = makeButton("Save", "primary", [&] { dialog.accept(); });
    QObject::connect(title, &QLineEdit::textChanged, save,
                     [save](const QString& text) { save->setEnabled(!text.trimmed().isEmpty()); });
    form->addRow(makeRow({nullptr, makeButton("Cancel", "", [&] { dialog.reject(); }), save}));
    save->setDefault(true);
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    step["title"] = title->text().trimmed().toStdString();
    return step;
}

}  // namespace lexiscope
