#pragma once

#include <QDialog>

#include "core/runs/downloads.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows the catalogue of downloads with sizes and licences. exec() returns Accepted, Rejected or openInstead.
class DownloadDialog : public QDialog {
public:
    static constexpr int openInstead = 2;

    explicit DownloadDialog(QWidget* parent);
    const Download& chosen() const { return downloadCatalogue().at(std::max(0, table_->currentRow())); }

private:
    TableFigure* table_ = new TableFigure(-1);
};

}  // namespace lexiscope
