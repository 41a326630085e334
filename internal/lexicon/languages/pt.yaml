commands: [limpar dados, excluir, exclua, apagar, remover, remova, eliminar, deletar, destruir, esvaziar lixeira,
  esvaziar a lixeira, desinstalar, pagar, comprar, encomendar, reservar, reembolsar, estornar, enviar, reenviar, transferir, doar,
  publicar, assinar, desativar, revogar, mesclar, esvaziar, envie, mandar, despublicar, excluí, apague, elimine, envie, reenvie,
  publique, anular publicação, cancelar publicação, desactivar, devolver o dinheiro, pague, compre, expurgar, purgar, anonimizar,
  sobrescrever]
confirms: [confirmar, finalizar, fazer, concluir, efetuar, processar, realizar, executar]
acts: [pedido, encomenda, compra, pagamento, reserva, transferência, exclusão, remoção, eliminação, reembolso, estorno]
ends: [cancelar, encerrar, fechar, sair da, terminar, anular]
holdings: [assinatura, subscrição, conta, pedido, encomenda, reserva, organização, pagamento, plano, contrato]
looks: [ver, visualizar, exibir, imprimir, pesquisar, buscar, editar, gerenciar, como]
trifles: [filtro*, formatação, pesquisa, ordenação]
joins: [e]
agrees: [sim, confirmar, continuar, prosseguir]
declines: [cancelar, não, fechar, voltar, manter]
negations: [não, nunca]
warnings: [excluíd*, apagad*, removid*, exclusão, não pode ser desfeit*, permanentemente]
ambiguous: [reembolso]
pointers: [este, esta, estes, estas, todo*, toda*, meu, minha]
bounds: [menos de, mais de, até, carrinho, saldo]
consent: [utiliza*, usamos, consentimento, privacidade]
