#include "views/pages/checkpoint_dialog.h"

#include <QFileDialog>

#include "core/base/strings.h"
#include "core/download/hub.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

CheckpointDialog::CheckpointDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle("Published models");
    resize(1040, 400);
    const Table known = knownCheckpoints();
    auto* table = new TableFigure(-1);
    table->setAccessibleName("Known models");
    table->setTable(known);
    table->setCurrentRow(0);
    const auto take = [this, known](int row) { source_->setText(qString(known.rows.at(row).front().text)); };
    take(0);
    connect(table, &TableFigure::picked, this, take);
    QPushButton* browse = makeButton("Choose a folder…", "link", [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, "A folder with config.json and safetensors");
        if (!folder.isEmpty()) source_->setText(folder);
    });
    QLabel* explanation = makeLabel(
        "Models come from huggingface.co into the cache that its own tools use, and are fetched only once. "
        "Any other GPT-2, BERT, DistilBERT or RoBERTa can be named below.",
        "caption", Wrap::Yes);
    layOutDialog(*this, {explanation, {table, 1}}, "Import", {source_, browse});
}

std::string CheckpointDialog::source() const {
    const QString typed = source_->text().trimmed();
    if (typed.startsWith(qString(hubPrefix)) || QDir::isAbsolutePath(typed)) return typed.toStdString();
    return std::string(hubPrefix) + QString(typed).remove("https://huggingface.co/").toStdString();
}

}  // namespace lexiscope
